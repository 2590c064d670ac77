package dev.loadstar.backend.trino;

import dev.loadstar.backend.trino.sql.TrinoDialect;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlText;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What CREATE OR REPLACE would forget of a table. It keeps the location by itself. All values are SQL.
 *
 * @param comments by column
 */
record Layout(Optional<String> comment, Map<String, String> comments, Map<String, String> properties) {
    private static final Set<String> LISTS_OF_COLUMNS =
            Set.of("partitioning", "sorted_by", "orc_bloom_filter_columns", "parquet_bloom_filter_columns");

    static Layout of(Connection connection, String table) throws SQLException {
        SqlText text = TrinoDialect.LEXER.read(Statements.text(connection, "show create table " + Sql.quote(table)));
        int open = text.find(0, "(");
        int close = text.find(open + 1, ")");
        Map<String, String> comments = new LinkedHashMap<>();
        for (int first = open + 1; first < close; ) {
            int next = Math.min(close, text.find(first, ","));
            int comment = text.find(first + 1, "comment");
            if (comment < next) {
                comments.put(text.tokens().get(first).folded(), text.slice(comment + 1, next));
            }
            first = next + 1;
        }
        int with = text.find(close + 1, "with");
        // The brackets of a list hold commas too, so a value ends where the next property starts.
        int[] equals = IntStream.range(with, text.tokens().size())
                .filter(place -> text.has(place, "="))
                .toArray();
        Map<String, String> properties = new LinkedHashMap<>();
        for (int i = 0; i < equals.length; i++) {
            int end = i + 1 < equals.length ? equals[i + 1] - 2 : text.tokens().size() - 1;
            properties.put(text.word(equals[i] - 1), text.slice(equals[i] + 1, end));
        }
        properties.remove("location");
        return new Layout(
                Optional.of(text.slice(close + 2, with)).filter(any -> text.has(close + 1, "comment")),
                comments,
                properties);
    }

    boolean isPartitioned() {
        return properties.containsKey("partitioning");
    }

    boolean namesColumns() {
        return !Collections.disjoint(properties.keySet(), LISTS_OF_COLUMNS);
    }

    /** With new names for some columns, and without what needs some others. */
    Layout fitted(Map<String, String> renames, Set<String> lost) {
        Map<String, String> described = new LinkedHashMap<>();
        comments.forEach((column, text) -> {
            if (!lost.contains(column)) {
                described.put(renames.getOrDefault(column, column), text);
            }
        });
        Map<String, String> kept = new LinkedHashMap<>(properties);
        for (String list : LISTS_OF_COLUMNS) {
            List<String> entries = TrinoDialect.LEXER.read(properties.getOrDefault(list, "")).tokens().stream()
                    .map(SqlText.Token::text)
                    .filter(token -> token.startsWith("'"))
                    .map(token -> TrinoDialect.LEXER.read(token.substring(1, token.length() - 1)))
                    .filter(entry ->
                            !lost.contains(entry.tokens().get(column(entry)).folded()))
                    .map(entry -> entry.renaming(renames, place -> place == column(entry), name -> name))
                    .map(entry -> "'" + entry + "'")
                    .toList();
            kept.compute(list, (name, old) -> entries.isEmpty() ? null : "array[" + String.join(", ", entries) + "]");
        }
        return new Layout(comment, described, kept);
    }

    /** The place of the column in an entry such as {@code month(day)} or {@code day DESC}. */
    private static int column(SqlText entry) {
        return entry.has(1, "(") ? 2 : 0;
    }

    /** The part of CREATE TABLE from the name on. */
    String definition(String table, String rows) {
        return Sql.quote(table)
                + comment.map(text -> " comment " + text).orElse("")
                + (properties.isEmpty()
                        ? ""
                        : properties.entrySet().stream()
                                .map(property -> property.getKey() + " = " + property.getValue())
                                .collect(Collectors.joining(", ", " with (", ")")))
                + " as\n" + rows;
    }

    List<String> commentsOn(String table) {
        return Lists.map(comments.entrySet(), column -> comment(table, column.getKey(), column.getValue()));
    }

    static String comment(String relation, String column, String literal) {
        return "comment on column " + Sql.column(relation, column) + " is " + literal;
    }
}
