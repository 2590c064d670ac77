package dev.loadstar.shadow;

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
     * @param removed the condition of those that go; no table that it reads has a shadow
     * @param added the shadow that holds the new ones
     */
    record Amended(String name, Optional<String> removed, Optional<String> added) implements Change {
        /** The query for its rows as they will be. Takes the live table's name as SQL. */
        public String rows(String live) {
            return "select * from " + live
                    + removed.map(met -> " where not coalesce(" + met + ", false)")
                            .orElse("")
                    + added.map(table -> " union all select * from " + Sql.quote(table))
                            .orElse("");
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
