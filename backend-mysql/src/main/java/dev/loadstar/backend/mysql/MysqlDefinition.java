package dev.loadstar.backend.mysql;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlText;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A table as SHOW CREATE TABLE gives it. */
record MysqlDefinition(SqlText text) {
    static final String PRIMARY_KEY = "primary key";

    private static final Set<String> BEFORE_INDEX = Set.of("primary", "unique", "fulltext", "spatial", "vector", "key");

    /** Its columns, indexes and checks, each by its kind and name. {@link MysqlForeignKeys} has the rest. */
    Map<String, SqlText> parts() {
        Map<String, SqlText> parts = new LinkedHashMap<>();
        int first = text.find(0, "(") + 1;
        int end = text.find(first, ")");
        while (first < end) {
            int next = Math.min(end, text.find(first, ","));
            // Up to the comma, since MySQL ends some lines with a comment that it reads.
            SqlText line = MysqlDialect.LEXER.read(text.toString().substring(start(first), start(next)));
            if (line.has(0, "primary")) {
                parts.put(PRIMARY_KEY, line);
            } else if (BEFORE_INDEX.contains(line.word(0))) {
                parts.put("index " + line.tokens().get(line.find(0, "key") + 1).name(), line);
            } else if (!line.has(0, "constraint")) {
                parts.put("column " + line.tokens().get(0).name(), line);
            } else if (line.has(2, "check")) {
                parts.put("constraint " + line.tokens().get(1).name(), line);
            }
            first = next + 1;
        }
        return parts;
    }

    private int start(int place) {
        return text.tokens().get(place).start();
    }

    /** The column that is there only to be the primary key, if it is all of that key. */
    Optional<String> hiddenKey() {
        return Optional.ofNullable(parts().get(PRIMARY_KEY))
                .filter(key -> key.has(4, ")"))
                .map(key -> key.tokens().get(3).name())
                .filter(HiddenKeys.COLUMNS::contains);
    }

    /** Whether a line is a check that the table has, under any name. */
    boolean hasCheck(SqlText line) {
        return line.has(0, "constraint")
                && parts().values().stream()
                        .anyMatch(own -> own.has(0, "constraint") && own.rest(2).equals(line.rest(2)));
    }

    /** The statement that CREATE TABLE ... LIKE stands for. */
    String copiedAs(String name) {
        int end = text.find(text.find(0, "(") + 1, ")");
        String lines =
                parts().values().stream().map(MysqlDefinition::forAnotherTable).collect(Collectors.joining(", "));
        return "create table " + Sql.quote(name) + " (" + lines
                + text.toString().substring(start(end));
    }

    /** On MySQL no two tables of a database may have a check of one name, so there the server gives it another. */
    static String forAnotherTable(SqlText line) {
        if (!line.has(0, "constraint")) {
            return line.toString();
        }
        String name = line.slice(0, 2);
        return (name.contains("*/") ? "" : MysqlSession.onMariaDb(name))
                + line.toString().substring(name.length());
    }
}
