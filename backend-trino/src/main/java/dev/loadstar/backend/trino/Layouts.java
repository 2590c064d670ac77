package dev.loadstar.backend.trino;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.shadow.Change;
import dev.loadstar.shadow.Changes;
import dev.loadstar.shadow.Move;
import dev.loadstar.shadow.ShadowEngine;
import dev.loadstar.spi.support.Obstacle;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Brings rows into the star's live tables with the {@link Layout} that users have given those. A layout can fail on the
 * rows, as when they fall into too many partitions, so it is tried on a table of its own before the switch.
 */
final class Layouts {
    private final Connection connection;
    private final Changes changes;
    private final Map<String, Layout> read = new HashMap<>();

    /** From a table and a shadow, the moves that drop the one and rename the other. */
    private final BiFunction<String, String, List<Move>> swap;

    Layouts(Connection connection, Changes changes, BiFunction<String, String, List<Move>> swap) {
        this.connection = connection;
        this.changes = changes;
        this.swap = swap;
    }

    private Layout of(String table) throws SQLException {
        Layout layout = read.get(table);
        if (layout == null) {
            layout = Layout.of(connection, table);
            read.put(table, layout);
        }
        return layout;
    }

    /** Refuses rows that the table could not take. */
    void requireRoom(String table, String rows) throws SQLException {
        if (of(table).isPartitioned()) {
            rehearse(table, of(table), rows);
        }
    }

    /** Gives a table other rows in the same columns. */
    List<Move> refill(String table, String rows) throws SQLException {
        requireRoom(table, rows);
        return replace(table, of(table), rows);
    }

    List<Move> reshape(Change.Reshaped change) throws SQLException {
        String table = change.name();
        String rows = "select * from " + Sql.quote(change.shadow());
        Map<String, String> renames = changes.renamesOf(table);
        Map<String, String> before = Statements.columns(connection, Sql.quote(table));
        Map<String, String> after = Statements.columns(connection, Sql.quote(change.shadow()));
        Set<String> lost = new HashSet<>();
        Set<String> retyped = new HashSet<>();
        before.forEach((column, type) -> {
            String next = after.get(renames.getOrDefault(column, column));
            if (!type.equals(next)) {
                (next == null ? lost : retyped).add(column);
            }
        });
        Set<String> gone = Stream.concat(lost.stream(), retyped.stream()).collect(Collectors.toSet());
        Layout layout = of(table).fitted(renames, lost);
        boolean swaps = isOrganizedBy(table, gone) || isOrganizedBy(table, renames.keySet());
        if (!swaps && !layout.namesColumns()) {
            return replace(table, layout, rows);
        }
        String tried;
        try {
            tried = rehearse(table, layout, rows);
        } catch (Obstacle e) {
            if (retyped.isEmpty()) {
                throw e;
            }
            layout = new Layout(
                    layout.comment(),
                    layout.comments(),
                    of(table).fitted(renames, gone).properties());
            tried = rehearse(table, layout, rows);
        }
        return swaps ? described(table, layout, swap.apply(table, tried)) : replace(table, layout, rows);
    }

    /**
     * Whether any of some columns may be in its sort order, or in a partitioning that it has ever had. Iceberg keeps those
     * through a replacement, and cannot open a table in which one no longer fits its column.
     */
    private boolean isOrganizedBy(String table, Set<String> columns) throws SQLException {
        if (columns.isEmpty()) {
            return false;
        }
        String uses =
                Statements.columns(connection, Sql.quote(table + "$partitions")).getOrDefault("partition", "")
                        + of(table).properties().getOrDefault("sorted_by", "");
        return columns.stream()
                .anyMatch(column -> Pattern.compile("[(,'\"] ?" + Pattern.quote(column) + "(?![a-z0-9])")
                        .matcher(uses)
                        .find());
    }

    private String rehearse(String table, Layout layout, String rows) throws SQLException {
        String name = ShadowEngine.TABLE_PREFIX + UUID.randomUUID().toString().substring(0, 8) + "_layout";
        try {
            Statements.execute(connection, "create table " + layout.definition(name, rows));
            return name;
        } catch (SQLException e) {
            throw new Obstacle("partitioning of " + table, Obstacle.reason(e), table);
        }
    }

    private static List<Move> replace(String table, Layout layout, String rows) {
        return described(
                table, layout, List.of(Move.repeatable("create or replace table " + layout.definition(table, rows))));
    }

    private static List<Move> described(String table, Layout layout, List<Move> moves) {
        return Stream.concat(moves.stream(), layout.commentsOn(table).stream().map(Move::repeatable))
                .toList();
    }
}
