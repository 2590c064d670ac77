package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.Derived;
import dev.loadstar.internal.state.Replacement;
import dev.loadstar.spi.backend.Reshaping;
import dev.loadstar.spi.migration.Migrator;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A change of the warehouse's schema, or of its record of flat views and marts. */
public sealed interface Migrate extends Step {
    /** Drops a staging table that the model no longer has, unless a user's view needs it. */
    static Step retire(Table staging) {
        return new Tables(
                Optional.empty(),
                List.of(),
                List.of(SqlStatement.dropTable(staging.name())),
                List.of(Reshaping.dropping(staging)),
                List.of(),
                List.of());
    }

    /** Leaves a mart as it is, and due for the next build. */
    static Step postpone(Derived mart) {
        Replacement due = new Replacement(
                mart.name(), Optional.empty(), Optional.of(mart.withRows("", mart.rows())), Optional.empty());
        return Tables.NONE.with(
                List.of(due),
                List.of(mart.name()
                        + " is left as it was, since it reads a table that is not selected and is behind the"
                        + " model. Build without --select to refresh it."));
    }

    /**
     * The renames, then the statements while users' views and indexes are set aside.
     *
     * @param description its name in the history of migrations; empty for a change that stays outside that
     * @param derived the flat views and marts that go before the statements, or come after them
     * @param warnings what the user is told once it is done
     */
    record Tables(
            Optional<String> description,
            List<SqlStatement> renames,
            List<SqlStatement> statements,
            List<Reshaping> tables,
            List<Replacement> derived,
            List<String> warnings)
            implements Migrate {
        static final Tables NONE = new Tables(Optional.empty(), List.of(), List.of(), List.of(), List.of(), List.of());

        Tables with(List<Replacement> replacements, List<String> messages) {
            return new Tables(description, renames, statements, tables, replacements, messages);
        }

        @Override
        public List<String> text() {
            List<SqlStatement> all = new ArrayList<>(renames);
            derived.forEach(replacement -> replacement.drop().ifPresent(all::add));
            all.addAll(statements);
            derived.forEach(replacement -> replacement.create().ifPresent(all::add));
            return StepText.of(all.toArray(SqlStatement[]::new));
        }
    }

    /** Gives a mart its table ahead of its rows, for a script that indexes or grants it. */
    record MartTable(Write.Refresh refresh) implements Migrate {
        @Override
        public List<String> text() {
            return List.of(StepText.comment("makes the table " + refresh.mart() + " here, for the project's scripts"));
        }
    }

    /** Runs those of the project's own scripts that are pending. */
    record Scripts(List<Migrator.Script> all, List<Migrator.Script> pending) implements Migrate {
        @Override
        public List<String> text() {
            return Lists.map(
                    pending,
                    script -> StepText.comment("migrations/" + script.name()) + "\n"
                            + script.text().strip());
        }
    }
}
