package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.parse.QuerySyntax;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** Rows, and the names by which a query reaches their columns, from left to right. */
public record NamedRows(Rel rows, List<Entry> entries) {
    public enum Reach {
        /** By its name, and by {@code *}. */
        LISTED,
        /** Only by its name. */
        HIDDEN,
        /** Only with its table's name, as {@code using} has merged it with another. */
        QUALIFIED
    }

    /**
     * One column.
     *
     * @param table empty text if it has none
     * @param spellings its name, and any that its source has for it
     */
    public record Entry(String table, String name, Set<String> spellings, Reference column, Reach reach) {
        public static Entry of(String name, Reference column) {
            return new Entry("", name, Set.of(name), column, Reach.LISTED);
        }

        Entry in(String otherTable) {
            return new Entry(otherTable, name, spellings, column, reach);
        }

        public Entry with(Reach other) {
            return new Entry(table, name, spellings, column, other);
        }

        String dotted() {
            return table.isEmpty() ? name : table + "." + name;
        }
    }

    /** Under a name, and with other names for its first columns. */
    NamedRows as(QuerySyntax.Alias alias) {
        Iterator<Name> names = alias.columns().iterator();
        List<Entry> renamed = new ArrayList<>();
        for (Entry entry : entries) {
            Entry named = entry.reach() == Reach.LISTED && names.hasNext()
                    ? Entry.of(names.next().name(), entry.column())
                    : entry;
            renamed.add(named.in(alias.name().name()));
        }
        if (names.hasNext()) {
            throw new ExpressionMistake(
                    names.next().offset(),
                    Values.show(alias.name().name()) + " is given more names than it has columns. Remove the others.");
        }
        return new NamedRows(rows, renamed);
    }
}
