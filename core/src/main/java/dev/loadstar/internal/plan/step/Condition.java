package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.sql.Sql;
import java.util.List;
import java.util.Optional;

/** What a {@link Step.When} asks. "The table" is that of the step's task. */
public sealed interface Condition {
    /** The words after "if" in a printed plan. */
    String text();

    /** A query's count is not 0. */
    record Any(Sql count) implements Condition {
        @Override
        public String text() {
            return "that finds any";
        }
    }

    /** The table's load removed a row for this reason. */
    record Removed(Removal removal) implements Condition {
        @Override
        public String text() {
            return "such rows were counted";
        }
    }

    /** Some of the table's rows are on a role's unknown member. */
    record Unknown(String role) implements Condition {
        @Override
        public String text() {
            return "the role '" + role + "' has rows on the unknown member";
        }
    }

    /**
     * This build has changed what a mart reads.
     *
     * @param tables empty if it may read any table or mart
     */
    record InputsChanged(Optional<List<String>> tables) implements Condition {
        @Override
        public String text() {
            return "a table that it reads has changed";
        }
    }

    /** No step of this build has yet asked about this name. */
    record FirstTime(String name) implements Condition {
        @Override
        public String text() {
            return "this build has not yet done so";
        }
    }

    /** The conditions that take no argument. */
    enum Flag implements Condition {
        UNACCOUNTED("some rows are not yet accounted for"),
        DROPPED("rows were filtered or rejected"),
        ORPHANS("orphans were parked or rejected"),
        /** A profile tests every claim, where a build searches only once a count gives it cause. */
        PROFILING("this is a profile");

        private final String text;

        Flag(String text) {
            this.text = text;
        }

        @Override
        public String text() {
            return text;
        }
    }
}
