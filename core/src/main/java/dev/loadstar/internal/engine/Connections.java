package dev.loadstar.internal.engine;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.spi.backend.Warehouse;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A server's connections for one build, pooled, so that one that breaks is replaced. */
final class Connections implements AutoCloseable {
    private static final int MOST = 2;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    private final HikariDataSource pool;

    Connections(Warehouse warehouse) throws SQLException {
        HikariConfig config = new HikariConfig();
        config.setDataSource(new Opener(warehouse));
        config.setPoolName("loadstar");
        config.setMaximumPoolSize(MOST);
        config.setMinimumIdle(1);
        config.setExceptionOverride(new KeepAfterRefusal());
        config.setConnectionTimeout(LONGEST_WAIT.toMillis());
        try {
            pool = new HikariDataSource(config);
        } catch (HikariPool.PoolInitializationException e) {
            if (e.getCause() instanceof LoadstarException explained) {
                throw explained;
            }
            if (e.getCause() instanceof SQLException refused) {
                throw refused;
            }
            throw e;
        }
    }

    Connection take() throws SQLException {
        return pool.getConnection();
    }

    @Override
    public void close() {
        pool.close();
    }

    private record Opener(Warehouse warehouse) implements DataSource {
        @Override
        public Connection getConnection() throws SQLException {
            return warehouse.connect(Warehouse.Access.WRITE);
        }

        @Override
        public Connection getConnection(String user, String password) throws SQLException {
            throw new SQLFeatureNotSupportedException("the warehouse's URL names the user");
        }

        @Override
        public @Nullable PrintWriter getLogWriter() {
            return null;
        }

        @Override
        public void setLogWriter(PrintWriter writer) {}

        @Override
        public void setLoginTimeout(int seconds) {}

        @Override
        public int getLoginTimeout() {
            return 0;
        }

        @Override
        public Logger getParentLogger() throws SQLFeatureNotSupportedException {
            throw new SQLFeatureNotSupportedException();
        }

        @Override
        public <T> T unwrap(Class<T> type) throws SQLException {
            throw new SQLException("not a wrapper");
        }

        @Override
        public boolean isWrapperFor(Class<?> type) {
            return false;
        }
    }
}
