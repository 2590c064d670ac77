package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.expression.Expression.Reference;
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
 * @param values by name, each column of the fact or of a link
 * @param compromises a sentence for each column or role that is renamed or left out
 */
public record FlatView(
        String name, Table fact, List<Link> links, Map<String, Reference> values, List<String> compromises) {
    /** The fact's alias. An engine keeps it in the definition, where it tells this view from a user's of the same name. */
    public static final String MARK = "loadstar_fact";

    /** The lowest limits among the engines, with room for a few joins of the reader's. */
    private static final int MOST_COLUMNS = 1600;

    private static final int MOST_JOINS = 60;

    /** A dimension under an alias, joined to the table that has the alias {@code from}. */
    public record Link(Table dimension, String alias, String from, Table.ForeignKey key) {}

    /** A role, reached from the table that has the alias {@code from}. */
    private record Role(List<String> path, String from, Table.ForeignKey key) {}

    /** Empty if a dimension is missing, or there is nothing to show. */
    public static Optional<FlatView> of(Table fact, Map<String, Table> tables) {
        Map<String, Reference> columns = new LinkedHashMap<>();
        shown(fact)
                .forEach(column -> columns.put(
                        column, new Reference(MARK, column, fact.column(column).type())));
        List<String> compromises = new ArrayList<>();
        List<Link> joins = new ArrayList<>();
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
            joins.add(new Link(dimension, alias, role.from(), role.key()));
            shown(dimension)
                    .filter(column -> !column.equals(role.key().key()))
                    .forEach(column -> name(role, column, columns.keySet(), compromises)
                            .ifPresent(name -> columns.put(
                                    name,
                                    new Reference(
                                            alias,
                                            column,
                                            dimension.column(column).type()))));
            roles.addAll(roles(dimension, role.path(), alias));
        }
        if (columns.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                new FlatView(TableNames.flatView(TableNames.inModel(fact)), fact, joins, columns, compromises));
    }

    public List<String> columns() {
        return List.copyOf(values.keySet());
    }

    public Sql select() {
        List<Sql> list = Lists.map(
                values.entrySet(),
                column -> Sql.of(
                        "{} as {}",
                        Sql.column(
                                column.getValue().relation(), column.getValue().column()),
                        Sql.name(column.getKey())));
        List<Sql> joins = Lists.map(
                links,
                link -> Sql.of("\nleft join {dimension} {alias} on {key} = {role}")
                        .with("dimension", link.dimension())
                        .with("alias", Sql.name(link.alias()))
                        .with("key", Sql.column(link.alias(), link.key().key()))
                        .with("role", Sql.column(link.from(), link.key().column())));
        return Sql.of("select {columns}\nfrom {fact} {alias}{joins}")
                .with("columns", Sql.join(",\n       ", list))
                .with("fact", fact)
                .with("alias", Sql.name(MARK))
                .with("joins", Sql.join("", joins));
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
