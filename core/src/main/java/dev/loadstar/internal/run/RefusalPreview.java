package dev.loadstar.internal.run;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.UsersObjects;
import dev.loadstar.internal.plan.step.Assert;
import dev.loadstar.internal.plan.step.Migrate;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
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

    /** The settled tables are those that exist, and that staging would leave as they are. */
    RefusalPreview(Session session, Set<String> settled) {
        this.session = session;
        this.settled = new HashSet<>(settled);
        Stream.of(ControlTable.BATCHES, ControlTable.OBSERVATIONS, ControlTable.REJECTS)
                .forEach(table -> this.settled.add(table.name()));
    }

    void run(Plan.Task task) {
        List<Sql> work = new ArrayList<>();
        for (Step step : Lists.flatMap(task.steps(), RefusalPreview::shown)) {
            if (step instanceof Step.Run run && run.statement().verb() == SqlStatement.Verb.CREATE_WORK_TABLE) {
                String table = run.statement().target();
                run.statement().query().filter(this::isSettled).ifPresent(query -> {
                    settled.add(table);
                    work.add(session.backend().dialect().computedOnce(Sql.table(table), query));
                });
            } else if (step instanceof Search search && search.fault().isPresent() && isSettled(search.count())) {
                new Searcher(session, query -> work.isEmpty() ? query : Sql.of("with {}\n{}", Sql.list(work), query))
                        .run(search);
            } else if (step instanceof Assert.NoAddedColumns columns) {
                new AddedColumns(session, columns.stored()).refuseLoss();
            } else if (step instanceof Write.Delete delete) {
                settled.remove(delete.table().name());
            } else if (step instanceof Migrate.Tables change) {
                UsersObjects.onModel(session, change.tables()).refuseObstacles(change.derived());
            }
        }
    }

    private static List<Step> shown(Step step) {
        return step instanceof Step.Later later ? later.preview().get() : List.of(step);
    }

    private boolean isSettled(Sql query) {
        return settled.containsAll(query.tables());
    }
}
