package dev.loadstar.shadow;

import dev.loadstar.internal.sql.Sql;
import java.util.List;
import java.util.Optional;

/** Where a transaction keeps its version of a table or a view. */
sealed interface Shadow {
    /** How a table's shadow came to be. */
    enum Origin {
        COPIED,
        ALTERED,
        MADE,
        /** Made by a project's script. */
        SCRIPTED
    }

    /** A table with all of the rows. */
    record Whole(String table, Origin origin) implements Shadow {}

    /** The live rows, less those that meet any of some conditions, and then those of a table. */
    record Partial(List<Sql> removed, Optional<String> added) implements Shadow {
        static final Partial NONE = new Partial(List.of(), Optional.empty());

        Optional<String> condition() {
            return removed.isEmpty()
                    ? Optional.empty()
                    : Optional.of(Sql.balanced("or", removed).toString());
        }

        /** The query for its rows. */
        String over(String live) {
            return "select * from " + Sql.quote(live)
                    + condition()
                            .map(met -> " where not coalesce(" + met + ", false)")
                            .orElse("")
                    + added.map(table -> " union all select * from " + Sql.quote(table))
                            .orElse("");
        }

        boolean reads(String table) {
            return removed.stream().anyMatch(condition -> condition.tables().contains(table));
        }
    }

    /** A query, which is given a real view whenever it is read. */
    record View(Sql query) implements Shadow {}

    /** A view in a user's own SQL, which only {@link QueryRedirector} can read. */
    record UsersView(Change.ViewMade view) implements Shadow {}
}
