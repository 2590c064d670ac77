package dev.loadstar.backend.mysql;

import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;

/** The settings that loadstar's SQL counts on, whatever the server's defaults are. */
final class MysqlSession {
    /** The characters of a text that every kind of sort compares. */
    static final int LONGEST_TEXT = 65_535;

    static final String MARIADB_COLLATE = "collate utf8mb4_nopad_bin";

    /** By code point, and without padding, so that a trailing space counts. The two servers name it differently. */
    static final String COLLATE = onMariaDb(MARIADB_COLLATE) + " " + onMysql("collate utf8mb4_0900_bin");

    /**
     * A sort ignores what lies beyond max_sort_length, of which one with a LIMIT takes four bytes for each character,
     * and its buffer must hold 15 rows of the longest keys. Buffers are filled only as far as they are needed. The
     * network timeouts allow for a slow source or reader.
     */
    private static final String COMMON = """
            set sql_mode = 'STRICT_ALL_TABLES,ANSI_QUOTES,PIPES_AS_CONCAT,NO_BACKSLASH_ESCAPES,NO_ENGINE_SUBSTITUTION',
            default_storage_engine = InnoDB, time_zone = '+00:00', lock_wait_timeout = 10, innodb_lock_wait_timeout = 10,
            sql_select_limit = 18446744073709551615, sql_big_selects = 1, sql_safe_updates = 0, sql_auto_is_null = 0,
            group_concat_max_len = 16777216, sort_buffer_size = 268435456, join_buffer_size = 134217728,
            tmp_table_size = 268435456, max_heap_table_size = 268435456,
            net_read_timeout = 3600, net_write_timeout = 3600, wait_timeout = 86400, max_sort_length =\s""" + 4 * (LONGEST_TEXT + 1);

    /**
     * MariaDB joins by hash only from level 3, and up to level 4 it then reads a whole table even where an index would
     * do. It ends a recursion at its limit with a mere warning. Its cache of subqueries costs more than the subqueries
     * of expressions do.
     */
    private static final String OF_EACH_SERVER = """
            /*M! , join_cache_level = 8, join_buffer_space_limit = 1073741824, max_recursive_iterations = 4294967295,
            optimizer_switch = 'subquery_cache=off', default_regex_flags = '' */
            /*!80017 , cte_max_recursion_depth = 4294967295 */""";

    private MysqlSession() {}

    /** A comment that only MariaDB reads. It can hold no other comment, and no user's text. */
    static String onMariaDb(String sql) {
        return "/*M! " + sql + " */";
    }

    /** The same for MySQL. */
    static String onMysql(String sql) {
        return "/*!80017 " + sql + " */";
    }

    static void setUp(Connection connection, Warehouse.Access access) throws SQLException {
        Statements.execute(
                connection,
                "set names utf8mb4 " + COLLATE,
                COMMON + " " + OF_EACH_SERVER,
                access == Warehouse.Access.READ
                        ? "set session transaction isolation level repeatable read, read only"
                        : "set session transaction isolation level read committed");
    }
}
