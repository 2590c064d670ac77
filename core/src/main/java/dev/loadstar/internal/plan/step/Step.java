package dev.loadstar.internal.plan.step;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.Derived;
import dev.loadstar.internal.state.Replacement;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.spi.backend.Reshaping;
import dev.loadstar.spi.migration.Migrator;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Optional;

/** One piece of a build's work. None of them commits. */
public sealed interface Step {
    /**
     * A statement whose effect is not counted.
     *
     * @param creates the work table that it makes, if that is what it does
     */
    record Execute(SqlStatement statement, Optional<Work> creates) implements Step {
        public Execute(SqlStatement statement) {
            this(statement, Optional.empty());
        }
    }

    /** A work table, and the query that fills it. */
    record Work(String name, Sql select) {}

    /**
     * A change of the star's schema: the renames, then the statements while users' views and indexes are set aside.
     *
     * @param derived the flat views and marts that go before the statements, or come after them
     */
    record Migrate(
            String description,
            List<SqlStatement> renames,
            List<SqlStatement> statements,
            List<Reshaping> tables,
            List<Replacement> derived)
            implements Step {}

    /** Refuses a change that copies a table, if the user has added columns to it. */
    record RequireOwnColumns(Table stored) implements Step {}

    /** Tells the user something. */
    record Warn(String message) implements Step {}

    /**
     * Loads a mart anew, if a table that it reads has changed.
     *
     * @param question empty for a query in SQL, which may read any table
     * @param surely whether it is due in any case
     * @param always whether every build refreshes it, since it may read what no build keeps track of
     * @param create its table's definition; empty where the engine works it out
     */
    record Refresh(
            String mart,
            Optional<Derived> before,
            Optional<Mart.Asked> question,
            Sql select,
            String definition,
            boolean surely,
            boolean always,
            Optional<SqlStatement> create)
            implements Step {}

    /** Gives a mart its table ahead of its rows. */
    record Shape(Refresh refresh) implements Step {}

    /** Leaves a mart as it is, and due for the next build. */
    record Postpone(Derived mart) implements Step {}

    /** Drops a staging table that the model no longer has, unless a user's view needs it. */
    record Retire(SqlStatement drop, Reshaping table) implements Step {}

    /** Runs those of the project's own scripts that are pending. */
    record Scripts(List<Migrator.Script> all, List<Migrator.Script> pending) implements Step {}

    /** Deletes the rows that meet a condition, or all of them. */
    record Delete(Table table, Optional<Sql> condition) implements Step {}

    /** Deletes from a control table, by a condition that reads no other table. */
    record Forget(String table, Sql condition) implements Step {}

    /** Runs a statement, unless this build has done so. */
    record Once(SqlStatement statement) implements Step {}

    /** Counts the rows that are removed before the lookups. The query gives a position in the list, from 1, and a count. */
    record Sift(Sql counts, List<Removal> removals) implements Step {}

    /** Adds a query's rows to a fact, and counts them as loaded. */
    record Append(Table table, Sql select) implements Step {}

    /** The query gives the rows that load, and the rows of input that they stand for; the others are merged or duplicates. */
    record Fold(Sql counts, boolean merges) implements Step {}

    /** Adds members to a calendar or a clock, which counts them as read and loaded. */
    record Generate(Table dimension, Sql select) implements Step {}

    /** The query gives how many rows are rejected. */
    record Reject(Sql count, boolean orphans) implements Step {}

    /** The query gives how many keys are parked. */
    record Park(Sql count) implements Step {}

    /** Steps that are needed only if some of the table's rows are on a role's unknown member. */
    record IfUnknown(String role, List<Step> steps) implements Step {}

    /** Steps that are needed only if some of the rows that were read are not yet accounted for. */
    record IfUnaccounted(List<Step> steps) implements Step {}

    /** Steps that are needed only if the sift removed a row for this reason. */
    record IfRemoved(Removal removal, List<Step> steps) implements Step {}

    /** Searches that a profile makes in any case. It skips those that a build makes only on cause. */
    record IfProfiling(List<Step> steps) implements Step {}

    /** Starts a load: the query gives the rows that it reads. A whole one forgets the orphans of earlier ones. */
    record Begin(Sql read, boolean whole) implements Step {}

    /** Adds inferred members to a dimension, with new keys or with those that were kept for them. */
    record Infer(String dimension, SqlStatement insert, boolean mints) implements Step {}

    /** Steps that are needed only if a query's count is not 0. */
    record IfAny(Sql count, List<Step> steps) implements Step {}

    /** Steps that are needed only if the load filtered or rejected a row. */
    record IfDropped(List<Step> steps) implements Step {}

    /** Steps that are needed only if the table has parked or rejected orphans. */
    record IfOrphans(List<Step> steps) implements Step {}

    /** A search whose message includes what other searches find of the causes. */
    record Explained(Find find, List<Find> causes) implements Step {}

    /** Runs tasks over and over, until a round of them infers no member. */
    record UntilNoneInferred(List<Plan.Task> tasks) implements Step {}

    /** The query gives how many of a dimension's versions are now in force at other times, or have gone or come back. */
    record Shift(Sql count) implements Step {}

    /** Notes that a table's keys agree with these dimensions as they are now. */
    record Saw(List<String> dimensions) implements Step {}

    /** Loads a table whole if these dimensions would now answer one of its lookups differently, and otherwise less. */
    record IfMembersChanged(List<String> dimensions, List<Step> whole, List<Step> otherwise) implements Step {}

    /** Requires the row equation. */
    record Balance() implements Step {}

    /**
     * Sizes a table: the query gives its rows, its highest key, the rows whose key has no member, and each role's unknowns.
     *
     * @param ofAdded a quicker one, where the load has only added rows: it sees those alone, by their {@code _run}
     */
    record Measure(Sql query, List<String> roles, Optional<Sql> ofAdded) implements Step {}

    /**
     * Looks for something that should not be.
     *
     * @param count gives how many there are
     * @param headline a sentence that ends in that count, given without it
     * @param noun what is counted; empty if the headline is whole as it is
     * @param fault what the build fails with; empty if it only warns
     */
    record Find(
            Sql count,
            String headline,
            String noun,
            Examples examples,
            String advice,
            Optional<Fault> fault,
            Optional<Claim> claim,
            List<Breach.Part> broken)
            implements Step {
        public Find(Sql count, String headline, String noun, Examples examples, String advice, Optional<Fault> fault) {
            this(count, headline, noun, examples, advice, fault, Optional.empty(), List.of());
        }

        /** The same search, where a profile has nothing to report. */
        public Find unclaimed() {
            return new Find(count, headline, noun, examples, advice, fault, Optional.empty(), broken);
        }

        /** The same search, as the test of a claim that a profile reports on. It must count rows. */
        public Find testing(String table, Verdict.Kind kind, String text) {
            return new Find(
                    count, headline, noun, examples, advice, fault, Optional.of(new Claim(table, kind, text)), broken);
        }

        /** The same search, with the part of the model that an alert names if it fails. */
        public Find guarding(Breach.Kind kind, List<String> names) {
            return new Find(
                    count, headline, noun, examples, advice, fault, claim, List.of(new Breach.Part(kind, names)));
        }
    }

    /** Searches for the rows that fail one of the model's checks, which only warns. */
    record Doubt(Table table, Check check, Find find) implements Step {}

    /** Judges one of the model's checks. */
    record Judge(Table table, Check check, Evidence evidence) implements Step {}

    /** Something that the model says of the data. */
    record Claim(String table, Verdict.Kind kind, String text) {}
}
