package dev.loadstar.backend.postgres;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds what reads a server's file in a query, or in its plan, where views and plain SQL functions are written out. */
final class FileReaders {
    private static final Pattern READER = Pattern.compile(
            "(?i)\\b(?:pg_read_(?:binary_)?file|pg_stat_file|pg_ls_\\w*dir|lo_import)(?=\"?\\s*\\()|(?m:(?<=^ {0,200})Foreign (?:File|Program)(?=: ))");

    private FileReaders() {}

    /** The text comes first, since a user without the right to those functions gets no plan. */
    static Optional<String> in(Connection connection, String query) throws SQLException {
        Optional<String> found = first(query);
        if (found.isPresent()) {
            return found;
        }
        Sql explain = Sql.of("explain (verbose, costs off) select * from (\n{}\n) q", Sql.raw(query));
        return Statements.rows(connection, explain).stream()
                .flatMap(line -> first(line.get(0)).stream())
                .findFirst();
    }

    private static Optional<String> first(String text) {
        return READER.matcher(text).results().map(MatchResult::group).findFirst();
    }
}
