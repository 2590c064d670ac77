package dev.loadstar.shadow;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import java.util.List;
import java.util.Optional;

/** Where a transaction keeps its version of a table or a view. */
sealed interface Shadow {
    /** The change to make at the switch, where {@code replaces} says that a live table or view of this name was dropped. */
    Change toChange(String name, boolean replaces);

    default boolean isView() {
        return this instanceof View || this instanceof UsersView;
    }

    /** How a table's shadow came to be. */
    enum Origin {
        COPIED,
        ALTERED,
        MADE,
        /** Made by a project's script. */
        SCRIPTED
    }

    /** A table with all of the rows. */
    record Whole(String table, Origin origin) implements Shadow {
        @Override
        public Change toChange(String name, boolean replaces) {
            return switch (origin) {
                case COPIED -> new Change.Refilled(name, table);
                case ALTERED -> new Change.Reshaped(name, table);
                case MADE -> replaces ? new Change.Reshaped(name, table) : new Change.Created(name, table);
                case SCRIPTED -> replaces ? new Change.Remade(name, table) : new Change.Created(name, table);
            };
        }
    }

    /** The live rows, less those that meet any of some conditions, and then those of a table. */
    record Partial(List<Sql> removed, Optional<String> added) implements Shadow {
        static final Partial NONE = new Partial(List.of(), Optional.empty());

        @Override
        public Change.Amended toChange(String name, boolean replaces) {
            return new Change.Amended(name, Lists.map(removed, Sql::toString), added);
        }

        /** The query for its rows. */
        String over(String live) {
            return toChange(live, false).rows(Sql.quote(live));
        }

        Partial without(Sql condition) {
            return new Partial(Lists.concat(removed, List.of(Sql.of("({})", condition))), added);
        }

        boolean reads(String table) {
            return removed.stream().anyMatch(condition -> condition.tables().contains(table));
        }
    }

    /** A query, which is given a real view whenever it is read. */
    record View(Sql query) implements Shadow {
        @Override
        public Change toChange(String name, boolean replaces) {
            return new Change.ViewMade(name, query.toString(), ViewForm.PLAIN);
        }
    }

    /** A view in a user's own SQL, which only {@link QueryRedirector} can read. */
    record UsersView(Change.ViewMade view) implements Shadow {
        @Override
        public Change toChange(String name, boolean replaces) {
            return view;
        }
    }
}
