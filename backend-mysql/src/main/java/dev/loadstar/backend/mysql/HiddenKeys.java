package dev.loadstar.backend.mysql;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlText;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * For a server that makes no table without a primary key. Such a table gets an invisible column as its key, which
 * {@code select *} and an INSERT without a list of columns pass over. Only an administrator could have the server do that.
 */
final class HiddenKeys {
    private static final String COLUMN = "_loadstar_row";

    /** Ours, and the one that MySQL adds under sql_generate_invisible_primary_key. */
    static final List<String> COLUMNS = List.of(COLUMN, "my_row_id");

    private static final String LINE =
            Sql.quote(COLUMN) + " bigint unsigned not null auto_increment invisible primary key";

    private HiddenKeys() {}

    static boolean areNeeded(Connection connection) throws SQLException {
        String setting = MysqlSession.onMariaDb("@@innodb_force_primary_key")
                + MysqlSession.onMysql("@@sql_require_primary_key");
        return Statements.any(connection, "select 1 from dual where " + setting);
    }

    /** Adds the key to a CREATE TABLE that has a bare name, and then a list of columns, a query or both. */
    static String addTo(String create) {
        SqlText text = MysqlDialect.LEXER.read(create);
        if (!text.has(3, "(")) {
            return text.with(Map.of(2, text.slice(2, 3) + " (" + LINE + ")"));
        }
        int end = text.find(4, ")");
        return text.find(4, "primary key") < end ? create : text.with(Map.of(end, ", " + LINE + ")"));
    }
}
