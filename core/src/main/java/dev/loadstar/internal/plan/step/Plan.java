package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Replacement;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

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
    public Plan withDerived(
            List<Replacement> derived, List<String> warnings, List<Step> afterMigration, List<Task> last) {
        if (derived.isEmpty() && afterMigration.isEmpty()) {
            return new Plan(Lists.concat(tasks, last), preparations, tables, retired);
        }
        UnaryOperator<List<Task>> extend = some -> migrating(some, derived, warnings, afterMigration);
        return new Plan(Lists.concat(extend.apply(tasks), last), extend.apply(preparations), tables, retired);
    }

    private static List<Task> migrating(
            List<Task> tasks, List<Replacement> derived, List<String> warnings, List<Step> after) {
        List<Task> extended = new ArrayList<>(tasks);
        int place = placeOfMigration(tasks);
        List<Step> steps =
                new ArrayList<>(place < 0 ? List.of() : extended.remove(place).steps());
        if (steps.stream().noneMatch(Plan::changesStar)) {
            steps.add(0, Migrate.Tables.NONE.with(derived, warnings));
        }
        steps.replaceAll(step -> changesStar(step) ? ((Migrate.Tables) step).with(derived, warnings) : step);
        extended.add(Math.max(place, 0), Task.of(MIGRATION, Lists.concat(steps, after)));
        return extended;
    }

    private static boolean changesStar(Step step) {
        return step instanceof Migrate.Tables change && change.description().isPresent();
    }

    /** With the project's own scripts, if any are pending: after the model's migration, and before the loads. */
    public Plan withScripts(Migrate.Scripts scripts) {
        List<Task> extended = new ArrayList<>(tasks);
        if (!scripts.pending().isEmpty()) {
            extended.add(placeOfMigration(tasks) + 1, Task.of("run the project's migrations", List.of(scripts)));
        }
        return new Plan(extended, preparations, tables, retired);
    }

    private static int placeOfMigration(List<Task> tasks) {
        return Lists.map(tasks, Task::name).indexOf(MIGRATION);
    }

    /**
     * Steps that are shown and timed as one.
     *
     * @param table the table whose counts they add to; empty for work on several
     * @param suspects what to try one by one if a value makes a statement fail
     */
    public record Task(String name, Optional<String> table, List<Step> steps, Optional<FallibleExpressions> suspects) {
        /** A task that is of no one table. */
        public static Task of(String name, List<Step> steps) {
            return new Task(name, Optional.empty(), steps, Optional.empty());
        }
    }

    /**
     * A table after the build.
     *
     * @param before its published state, where that stands unless a step measures it anew
     */
    public record Outcome(Table table, Published.Basis basis, Optional<Published> before, List<String> rules) {}
}
