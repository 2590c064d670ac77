package dev.loadstar.internal.engine;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import com.zaxxer.hikari.pool.HikariPool;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.Proxies;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;

/** A server's connections for one build, pooled, so that one that breaks is replaced. */
final class Connections implements AutoCloseable {
    private static final int MOST = 2;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

    private final HikariDataSource pool;

    Connections(Warehouse warehouse) throws SQLException {
        HikariConfig config = new HikariConfig();
        config.setDataSource(Proxies.dataSource(() -> warehouse.connect(Warehouse.Access.WRITE)));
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

    /** The pool takes "feature not supported" for a broken connection, but a user's view in the way gives it too. */
    private static final class KeepAfterRefusal implements SQLExceptionOverride {
        @java.lang.Override
        public SQLExceptionOverride.Override adjudicate(SQLException failure) {
            return "0A000".equals(failure.getSQLState())
                    ? SQLExceptionOverride.Override.DO_NOT_EVICT
                    : SQLExceptionOverride.Override.CONTINUE_EVICT;
        }
    }
}
