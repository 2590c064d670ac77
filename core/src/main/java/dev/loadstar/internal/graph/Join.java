package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.model.JoinModel;
import java.util.List;

/**
 * A many-to-one join to another source.
 *
 * @param by the key as the row gives it; a NULL in it joins nothing, and the row stays
 * @param probes those values converted to the types of {@code keys}
 * @param keys the key on the joined side, over {@link #relation}
 */
public record Join(
        String name,
        Staging source,
        List<Formula> by,
        List<Expression> probes,
        List<Formula> keys,
        JoinModel.Unmatched missing) {
    /** What expressions call the rows of a join. */
    public static String relationOf(String name) {
        return "j_" + name;
    }

    public String relation() {
        return relationOf(name);
    }

    /** A column as a message names it: with the name of its join or role, if it has one. */
    public static String label(Expression.Reference column) {
        return column.relation().startsWith(relationOf(""))
                ? column.relation().substring(relationOf("").length()) + "." + column.column()
                : Lookup.roleOf(column).map(role -> role + ".").orElse("") + column.column();
    }

    /** Whether it gives each row the same partner, whatever becomes of a row that has none. */
    public boolean findsTheSameAs(Join other) {
        return name.equals(other.name)
                && source.equals(other.source)
                && probes.equals(other.probes)
                && keyValues().equals(other.keyValues());
    }

    public List<Expression> keyValues() {
        return Lists.map(keys, Formula::value);
    }
}
