package dev.loadstar.shadow;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import java.util.List;
import java.util.Optional;

/** What a transaction has done to one table or view. */
public sealed interface Change {
    String name();

    /** A table whose shadow holds all of its rows. */
    sealed interface Whole extends Change {
        String shadow();
    }

    /** A table that was not there. */
    record Created(String name, String shadow) implements Whole {}

    /** A table that was altered, or dropped and made anew. */
    record Reshaped(String name, String shadow) implements Whole {}

    /** A table that a user's script dropped and made anew, so that nothing of the old one is to be kept. */
    record Remade(String name, String shadow) implements Whole {}

    /** A table that has its definition still, and other rows. */
    record Refilled(String name, String shadow) implements Whole {}

    /**
     * A table that keeps most of its rows.
     *
     * @param removed a row that meets one of these goes. They read live tables that have no shadow, and shadows of their own
     * @param added the shadow that holds the new ones
     */
    record Amended(String name, List<String> removed, Optional<String> added) implements Change {
        /** The query for its rows as they will be. Takes the live table's name as SQL. */
        public String rows(String live) {
            return kept(live)
                    + added.map(table -> " union all select * from " + Sql.quote(table))
                            .orElse("");
        }

        /** The query for the live rows that stay. */
        String kept(String live) {
            return "select * from " + live + (removed.isEmpty() ? "" : " where not " + isRemoved());
        }

        /** Whether a live row goes. It is never NULL. */
        public String isRemoved() {
            return removed.isEmpty()
                    ? "false"
                    : "coalesce(" + Sql.balanced("or", Lists.map(removed, Sql::raw)) + ", false)";
        }
    }

    record Dropped(String name) implements Change {}

    /** A view that is new, or replaces one. Its query names the live tables. */
    record ViewMade(String name, String query, ViewForm form) implements Change {}

    record ViewDropped(String name) implements Change {}

    /**
     * Rows of a control table. The condition also covers the new rows, so deleting and adding can be repeated.
     *
     * @param removed the condition of the rows that go
     * @param added the new rows, as VALUES clauses that each fit a statement
     */
    record Recorded(String name, List<String> columns, String removed, List<String> added) implements Change {
        public String insert(String values) {
            return "insert into " + Sql.quote(name) + " (" + Sql.names(columns) + ") " + values;
        }
    }
}
