package dev.loadstar.internal.query.random;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What an expression may use in some place.
 *
 * @param own the columns of this select, or its groups' keys
 * @param outer the columns of the selects around it
 * @param tables by name, with those that {@code with} gives
 * @param ungrouped what an aggregate may use, if one may stand here
 */
record Scope(
        List<Term> own,
        List<Term> outer,
        Map<String, Query> tables,
        Optional<Scope> ungrouped,
        boolean takesWindows,
        boolean takesSubqueries) {
    static Scope of(Map<String, Query> tables) {
        return new Scope(List.of(), List.of(), tables, Optional.empty(), false, true);
    }

    Scope over(List<Term> columns) {
        return new Scope(columns, outer, tables, Optional.empty(), false, true);
    }

    Scope groupedBy(List<Term> keys) {
        return new Scope(keys, outer, tables, Optional.of(this), false, true);
    }

    Scope windows(boolean allowed) {
        return new Scope(own, outer, tables, ungrouped, allowed, takesSubqueries);
    }

    Scope withoutSubqueries() {
        return new Scope(own, outer, tables, ungrouped, takesWindows, false);
    }

    Scope naming(String name, Query query) {
        return new Scope(
                own, outer, Maps.concat(tables, Map.of(name, query)), ungrouped, takesWindows, takesSubqueries);
    }

    /** A subquery's. Of a group's keys, it can use only those that are columns. */
    Scope inner() {
        List<Term> columns = Lists.filter(own, term -> term.text().matches("[a-z0-9.]+"));
        return new Scope(List.of(), Lists.concat(outer, columns), tables, Optional.empty(), false, true);
    }
}
