package dev.loadstar.backend.mysql;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the one function that reads a server's file, in a query or in the views and stored functions that it names. */
final class FileReaders {
    private static final Pattern CALL = Pattern.compile("(?i)\\bload_file`?(?:\\s|/\\*.*?\\*/|\\*/)*+\\(");
    private static final String DEFINITIONS = """
            select table_name, view_definition from information_schema.views where table_schema <> 'sys'
            union all select routine_name, coalesce(routine_definition, '') from information_schema.routines
            where routine_schema <> 'sys'""";

    private FileReaders() {}

    static Optional<String> in(Connection connection, String query) throws SQLException {
        List<List<String>> unvisited = new ArrayList<>(Statements.rows(connection, DEFINITIONS));
        Deque<String> texts = new ArrayDeque<>(List.of(query));
        while (!texts.isEmpty()) {
            String text = texts.pop();
            if (CALL.matcher(text).find()) {
                return Optional.of("load_file");
            }
            Set<String> names = MysqlDialect.LEXER.read(text).names();
            List<List<String>> named = Lists.filter(
                    unvisited, object -> names.contains(object.get(0).toLowerCase(Locale.ROOT)));
            unvisited.removeAll(named);
            named.forEach(object -> texts.add(object.get(1)));
        }
        return Optional.empty();
    }
}
