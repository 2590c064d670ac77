package dev.loadstar.backend.mysql;

import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.server.MariaDbServer;
import dev.loadstar.testkit.server.ProvidedServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** Warehouses that no other test uses. */
final class Databases {
    private Databases() {}

    /** MariaDB, or under {@code -Dmysql.provided} the server of {@code scripts/with-servers}. */
    static String server() {
        return Boolean.getBoolean("mysql.provided") ? ProvidedServer.MYSQL.url() : MariaDbServer.url();
    }

    static Warehouse fresh() {
        return Target.fresh(new MysqlBackend(), Path.of(""), Optional.of(server()))
                .warehouse();
    }

    /** The server, for a user who has no password. */
    static String urlOf(String user) {
        return server().replaceFirst("user=\\w+(&password=\\w+)?", "user=" + user);
    }

    /** Creates the warehouse's database, and connects to write in it. */
    static Connection create(Warehouse warehouse) throws SQLException {
        return Statements.setUp(
                warehouse.connect(Warehouse.Access.WRITE),
                connection -> warehouse.lock(connection).close());
    }
}
