package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A fact joined to all of its roles, in SQL that needs nothing of loadstar's. Every fact gets one unasked, so it must
 * never make a model fail: a column that does not fit is renamed or left out.
 *
 * @param compromises a sentence for each column or role that is renamed or left out
 */
public record FlatView(String name, List<String> columns, Sql select, List<String> compromises) {
    /** The fact's alias. An engine keeps it in the definition, where it tells this view from a user's of the same name. */
    public static final String MARK = "loadstar_fact";

    /** The lowest limits among the engines, with room for a few joins of the reader's. */
    private static final int MOST_COLUMNS = 1600;

    private static final int MOST_JOINS = 60;

    /** A role, reached from the table that has the alias {@code from}. */
    private record Role(List<String> path, String from, Table.ForeignKey key) {}

    /** Empty if a dimension is missing, or there is nothing to show. */
    public static Optional<FlatView> of(Table fact, Map<String, Table> tables) {
        Map<String, Sql> columns = new LinkedHashMap<>();
        shown(fact).forEach(column -> columns.put(column, Sql.column(MARK, column)));
        List<String> compromises = new ArrayList<>();
        List<Sql> joins = new ArrayList<>();
        // Nearer roles come first, so they keep the plain names and the room.
        Deque<Role> roles = new ArrayDeque<>(roles(fact, List.of(), MARK));
        while (!roles.isEmpty()) {
            Role role = roles.remove();
            Table dimension = tables.get(role.key().table());
            if (dimension == null) {
                return Optional.empty();
            }
            if (joins.size() == MOST_JOINS
                    || columns.size() + dimension.columns().size() > MOST_COLUMNS) {
                compromises.add("the role " + String.join(".", role.path()) + " is left out, since a view holds "
                        + MOST_JOINS + " roles and " + MOST_COLUMNS + " columns at most");
                continue;
            }
            String alias = "d" + (joins.size() + 1);
            joins.add(Sql.of("\nleft join {dimension} {alias} on {key} = {role}")
                    .with("dimension", dimension)
                    .with("alias", Sql.name(alias))
                    .with("key", Sql.column(alias, role.key().key()))
                    .with("role", Sql.column(role.from(), role.key().column())));
            shown(dimension)
                    .filter(column -> !column.equals(role.key().key()))
                    .forEach(column -> name(role, column, columns.keySet(), compromises)
                            .ifPresent(name -> columns.put(name, Sql.column(alias, column))));
            roles.addAll(roles(dimension, role.path(), alias));
        }
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        List<Sql> list = Lists.map(
                columns.entrySet(), column -> Sql.of("{} as {}", column.getValue(), Sql.name(column.getKey())));
        return Optional.of(new FlatView(
                TableNames.flatView(TableNames.inModel(fact)),
                List.copyOf(columns.keySet()),
                Sql.of("select {columns}\nfrom {fact} {alias}{joins}")
                        .with("columns", Sql.join(",\n       ", list))
                        .with("fact", fact)
                        .with("alias", Sql.name(MARK))
                        .with("joins", Sql.join("", joins)),
                compromises));
    }

    private static Optional<String> name(Role role, String column, Set<String> taken, List<String> compromises) {
        String plain = String.join("_", role.path()) + "_" + column;
        String name = taken.contains(plain) ? String.join("__", role.path()) + "__" + column : plain;
        String written = String.join(".", role.path()) + "." + column;
        if (taken.contains(name) || name.length() > Names.LONGEST) {
            compromises.add(written + " is left out, since the name " + name
                    + (taken.contains(name) ? " is taken" : " has more than " + Names.LONGEST + " characters"));
            return Optional.empty();
        }
        if (!name.equals(plain)) {
            compromises.add(written + " is named " + name + ", since " + plain + " is taken");
        }
        return Optional.of(name);
    }

    private static Stream<String> shown(Table table) {
        return table.columnNames().stream().filter(name -> !name.startsWith("_"));
    }

    private static List<Role> roles(Table table, List<String> path, String alias) {
        return Lists.map(
                table.references(),
                key -> new Role(
                        Stream.concat(path.stream(), Stream.of(key.column().replaceFirst("_key$", "")))
                                .toList(),
                        alias,
                        key));
    }
}
