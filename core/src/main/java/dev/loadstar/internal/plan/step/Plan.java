package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Replacement;
import dev.loadstar.spi.migration.Migrator;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Everything that one publication does, in order.
 *
 * @param preparations the tasks that come before any load
 * @param tables for each of the star's tables, staging included, what is recorded if all goes well
 * @param retired tables whose records go
 */
public record Plan(List<Task> tasks, List<Task> preparations, List<Outcome> tables, List<Table> retired) {
    public static final String MIGRATION = "migrate";

    /** With flat views and marts replaced in the migration, some steps after that, and some tasks at the end. */
    public Plan withDerived(List<Replacement> derived, List<Step> afterMigration, List<Task> last) {
        List<Task> extended = new ArrayList<>(migrating(tasks, derived, afterMigration));
        extended.addAll(last);
        return new Plan(extended, migrating(preparations, derived, afterMigration), tables, retired);
    }

    private static List<Task> migrating(List<Task> tasks, List<Replacement> derived, List<Step> after) {
        if (derived.isEmpty() && after.isEmpty()) {
            return tasks;
        }
        List<Task> extended = new ArrayList<>(tasks);
        int place = tasks.stream().map(Task::name).toList().indexOf(MIGRATION);
        List<Step> steps =
                new ArrayList<>(place < 0 ? List.of() : extended.remove(place).steps());
        if (steps.stream().noneMatch(Step.Migrate.class::isInstance)) {
            steps.add(0, new Step.Migrate("", List.of(), List.of(), List.of(), List.of()));
        }
        steps.replaceAll(step -> step instanceof Step.Migrate own
                ? new Step.Migrate(own.description(), own.renames(), own.statements(), own.tables(), derived)
                : step);
        steps.addAll(after);
        extended.add(Math.max(place, 0), new Task(MIGRATION, Optional.empty(), steps, Optional.empty()));
        return extended;
    }

    /** With the project's own scripts, if any are pending: after the model's migration, and before the loads. */
    public Plan withScripts(List<Migrator.Script> all, List<Migrator.Script> pending) {
        if (pending.isEmpty()) {
            return this;
        }
        List<Task> extended = new ArrayList<>(tasks);
        extended.add(
                tasks.stream().map(Task::name).toList().indexOf(MIGRATION) + 1,
                new Task(
                        "run the project's migrations",
                        Optional.empty(),
                        List.of(new Step.Scripts(all, pending)),
                        Optional.empty()));
        return new Plan(extended, preparations, tables, retired);
    }

    /**
     * Steps that are shown and timed as one.
     *
     * @param table the table whose counts they add to; empty for work on several
     * @param suspects what to try one by one if a value makes a statement fail
     */
    public record Task(String name, Optional<String> table, List<Step> steps, Optional<FallibleExpressions> suspects) {}

    /**
     * A table after the build.
     *
     * @param before its published state, where that stands unless a step measures it anew
     */
    public record Outcome(Table table, Published.Basis basis, Optional<Published> before, List<String> rules) {}
}
