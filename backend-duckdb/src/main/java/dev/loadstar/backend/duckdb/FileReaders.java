package dev.loadstar.backend.duckdb;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Finds what reads a file in a query's plan, where views, macros and a file's name as a table are resolved. The switch
 * that forbids files cannot serve: it is for the whole database and for good, and staging reads them.
 */
final class FileReaders {
    /** A scan, as the physical plan has it, and as the logical one does. */
    private static final Pattern SCAN = Pattern.compile(
            "(?<=\"Function\": \")\\w+|(?<=\"name\": \")\\w+(?=\",\\s*\"children\": \\[],\\s*\"extra_info\": \\{\\s*\"Filters\")");

    private static final Pattern HARMLESS = Pattern.compile(
            "seq_scan|range|generate_series|unnest|repeat|repeat_row|summary|json_each|json_tree|icu_calendar_names"
                    + "|pg_timezone_names|(?:duckdb|pragma)_\\w+");

    private FileReaders() {}

    static Optional<String> in(Connection connection, String query) throws SQLException {
        // The optimized plan may have answered from a file's statistics, and have no scan left.
        Statements.execute(connection, "set explain_output = 'all'");
        List<List<String>> plans;
        try {
            plans = Statements.rows(
                    connection, Sql.of("explain (format json) select * from (\n{}\n) q", Sql.raw(query)));
        } catch (SQLException e) {
            if (String.valueOf(e.getMessage()).startsWith("IO Error: No files found")) {
                return Optional.of("a file's name");
            }
            throw e;
        }
        return plans.stream()
                .flatMap(plan -> SCAN.matcher(plan.get(1)).results())
                .map(scan -> scan.group().toLowerCase(Locale.ROOT))
                .filter(HARMLESS.asMatchPredicate().negate())
                .findFirst();
    }
}
