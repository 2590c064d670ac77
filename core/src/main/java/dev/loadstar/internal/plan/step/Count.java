package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A step that feeds the counts of its task's table, from which come the ledger and the table's published state. */
public sealed interface Count extends Step {
    /** What the one row of a query adds to. */
    enum Counter {
        /** The rows that a load of the whole input reads. The orphans of earlier loads no longer count. */
        READ_WHOLE,
        READ_PART,
        /** The rows of a part that an earlier load has read too. */
        READ_AGAIN,
        INPUT_SIZE,
        REJECTED,
        REJECTED_ORPHANS,
        PARKED_KEYS,
        /** A dimension's versions that have gone, come back, or are now in force at other times. */
        SHIFTED,
        /** Two numbers: the members that load, and the rows that give them. The difference is duplicates. */
        MEMBERS,
        /** Two numbers: the groups that load, and the rows in them. The difference is merged. */
        GROUPS;

        public Step of(Sql query) {
            return new Rows(this, query);
        }
    }

    record Rows(Counter counter, Sql query) implements Count {
        @Override
        public List<String> text() {
            return StepText.of(query);
        }
    }

    /** Each row of the query has a position in the list, from 1, and the number of rows that are removed for that reason. */
    record Removals(Sql query, List<Removal> removals) implements Count {
        @Override
        public List<String> text() {
            return StepText.of(query);
        }
    }

    /**
     * The query gives the table's rows, its highest key, the rows whose key has no member, and each role's unknowns.
     *
     * @param replaced if the query sees only the rows that this build has added: the same for those that it has removed
     */
    record Size(Sql query, List<String> roles, Optional<List<Sql>> replaced) implements Count {
        @Override
        public List<String> text() {
            return StepText.of(query);
        }
    }

    /** Adds inferred members to a dimension, and counts them there. They have new keys, or those that were kept for them. */
    record Inferred(String dimension, SqlStatement insert, boolean newKeys) implements Count {
        @Override
        public List<String> text() {
            return StepText.of(insert);
        }
    }

    /** The query gives, for each of some columns of a dimension, the rows in which its load changed it. No other is watched. */
    record Revisions(List<String> columns, Optional<Sql> query) implements Count {
        @Override
        public List<String> text() {
            return query.map(StepText::of).orElse(List.of());
        }
    }

    /** Records that the table's keys agree with these dimensions as they are now, each with the columns that its roles use. */
    record DimensionState(Map<String, List<String>> dimensions) implements Count {
        @Override
        public List<String> text() {
            return List.of();
        }
    }
}
