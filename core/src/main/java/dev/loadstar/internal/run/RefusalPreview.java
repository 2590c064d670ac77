package dev.loadstar.internal.run;

import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.UsersObjects;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tries the refusals that come before a build's loads, on a connection that cannot write. Work tables become common
 * table expressions, and a search is left out if the build would first change a table that it reads.
 */
final class RefusalPreview {
    private final Session session;
    private final Set<String> settled;

    /** Takes the tables that are there, and that staging would leave as they are. */
    RefusalPreview(Session session, Set<String> settled) {
        this.session = session;
        this.settled = new HashSet<>(settled);
        Stream.of(ControlTable.BATCHES, ControlTable.OBSERVATIONS, ControlTable.REJECTS)
                .forEach(table -> this.settled.add(table.name()));
    }

    void run(Plan.Task task) {
        List<Sql> work = new ArrayList<>();
        for (Step step : task.steps()) {
            if (step instanceof Step.Execute execute) {
                execute.creates().filter(table -> isSettled(table.select())).ifPresent(table -> {
                    settled.add(table.name());
                    work.add(session.backend().dialect().computedOnce(Sql.table(table.name()), table.select()));
                });
            } else if (step instanceof Step.Find find && find.fault().isPresent() && isSettled(find.count())) {
                new Search(session, find)
                        .run(query -> work.isEmpty() ? query : Sql.of("with {}\n{}", Sql.list(work), query));
            } else if (step instanceof Step.RequireOwnColumns required) {
                new AddedColumns(session, required.stored()).refuseLoss();
            } else if (step instanceof Step.Delete delete) {
                settled.remove(delete.table().name());
            } else if (step instanceof Step.Migrate migrate) {
                UsersObjects.onModel(session, migrate.tables()).refuseObstacles(migrate.derived());
            } else if (step instanceof Step.Retire retire) {
                UsersObjects.onModel(session, List.of(retire.table())).refuseObstacles();
            }
        }
    }

    private boolean isSettled(Sql query) {
        return settled.containsAll(query.tables());
    }
}
