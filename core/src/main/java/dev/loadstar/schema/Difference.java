package dev.loadstar.schema;

import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * One way in which a stored table differs from the model's.
 *
 * @param loses whether applying it discards what the sources may not give again
 */
record Difference(String text, boolean loses) {
    /** The order of columns is no difference, nor is a fact's key, which follows from its rows. */
    static List<Difference> between(Table stored, Table wanted) {
        boolean dimension = wanted.kind() == Table.Kind.DIMENSION;
        // Every column of a junk dimension is part of its key.
        boolean junk = dimension && stored.naturalKey().isEmpty();
        String table = wanted.name();
        List<Difference> found = new ArrayList<>();
        for (Column column : wanted.columns()) {
            if (!stored.columnNames().contains(column.name())) {
                found.add(new Difference(
                        table + " gains the column " + column.name() + " (" + column.type() + ")", junk));
            } else if (!stored.column(column.name()).equals(column)) {
                boolean key = junk || stored.naturalKey().contains(column.name());
                found.add(new Difference(
                        table + "." + column.name() + (key ? ", in the natural key," : "") + " changes from "
                                + stored.column(column.name()).type() + " to " + column.type(),
                        key));
            }
        }
        for (String column : stored.columnNames()) {
            if (!wanted.columnNames().contains(column)) {
                found.add(new Difference(table + " loses the column " + column, dimension));
            }
        }
        if (!Set.copyOf(stored.naturalKey()).equals(Set.copyOf(wanted.naturalKey()))) {
            found.add(new Difference(
                    "the natural key of " + table + " changes from " + stored.naturalKey() + " to "
                            + wanted.naturalKey(),
                    true));
        }
        if (found.isEmpty() && !Set.copyOf(stored.references()).equals(Set.copyOf(wanted.references()))) {
            found.add(new Difference("a role of " + table + " points at another dimension", false));
        }
        return found;
    }
}
