package dev.loadstar.internal.run;

import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.SessionWorkspace;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.engine.store.Schemas;
import dev.loadstar.internal.engine.store.UnfinishedScripts;
import dev.loadstar.internal.engine.store.UsersObjects;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.step.Assert;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.Migrate;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.plan.step.Workspace;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Runs a plan's steps inside a publication, and keeps each table's counts. */
class StepRunner {
    final Session session;
    final MartRunner marts;
    private final Publication publication;
    private final State state;
    private final long runNumber;
    private final Journal journal;
    private final UnfinishedScripts unfinished;
    private final Map<String, TableCounts> counts = new LinkedHashMap<>();
    private final Set<String> askedOnce = new HashSet<>();
    private final SessionWorkspace workspace;
    private final Map<String, TableChange> changes = new HashMap<>();

    /** By table, the work table that the steps at hand use in its place. */
    private Map<String, String> standIns = Map.of();

    StepRunner(Publisher publisher, Publication publication, Plan plan) {
        this.publication = publication;
        session = publisher.session();
        state = publisher.planning().state();
        runNumber = publisher.log().run();
        journal = publisher.journal();
        unfinished = publisher.unfinished();
        marts = new MartRunner(session, publication, publisher.planning());
        workspace = new SessionWorkspace(session);
        plan.tables().forEach(outcome -> counts.put(outcome.table().name(), new TableCounts(outcome)));
    }

    Collection<TableCounts> counts() {
        return counts.values();
    }

    void run(Plan.Task task) {
        try {
            task.steps().forEach(step -> run(step, task));
        } catch (StatementFailure e) {
            throw new TaskFailure(task, e);
        }
    }

    /** Drops the work tables that outlived their tasks. */
    void end() {
        workspace.end();
    }

    private void run(Step step, Plan.Task task) {
        if (step instanceof Step.Run run) {
            session.execute(run.statement().renaming(standIns));
        } else if (step instanceof Write write) {
            write(write, task);
        } else if (step instanceof Count count) {
            count(count, task);
        } else if (step instanceof Assert assertion) {
            test(assertion, task);
        } else if (step instanceof Step.When when) {
            (holds(when.condition(), task) ? when.then() : when.otherwise()).forEach(inner -> run(inner, task));
        } else if (step instanceof Step.Repeat repeat) {
            long before;
            do {
                before = memberChanges();
                repeat.tasks().forEach(this::run);
            } while (memberChanges() > before);
        } else if (step instanceof Step.Later later) {
            later.work().accept(new TaskLoading(task));
        } else {
            migrate((Migrate) step);
        }
    }

    private void write(Write write, Plan.Task task) {
        if (write instanceof Write.Delete delete) {
            String standIn = standIns.get(delete.table().name());
            Optional<Sql> condition = delete.condition().map(met -> met.renaming(standIns));
            session.run(connection -> {
                if (standIn == null) {
                    publication.delete(delete.table(), condition);
                } else {
                    session.transaction().delete(standIn, condition);
                }
            });
        } else if (write instanceof Write.Forget forget) {
            session.run(connection -> session.transaction().delete(forget.table(), Optional.of(forget.condition())));
        } else if (write instanceof Write.Append append) {
            countsOf(append.table().name())
                    .addAppended(session.call(connection ->
                            publication.append(append.table(), append.select().renaming(standIns))));
        } else {
            marts.refresh((Write.Refresh) write, new TaskLoading(task), this::stored);
        }
    }

    private void count(Count count, Plan.Task task) {
        TableCounts table = countsOf(task);
        if (count instanceof Count.Rows rows) {
            boolean pair = rows.counter() == Count.Counter.MEMBERS || rows.counter() == Count.Counter.GROUPS;
            table.add(rows.counter(), numbers(rows.query(), pair ? 2 : 1).get(0));
        } else if (count instanceof Count.Removals removed) {
            numbers(removed.query(), 2)
                    .forEach(row -> table.addRemoved(removed.removals().get((int) row.number(0) - 1), row.number(1)));
        } else if (count instanceof Count.Size size) {
            Function<Sql, Row> row =
                    query -> numbers(query, size.roles().size() + 3).get(0);
            table.addSize(
                    row.apply(size.query()), size.roles(), size.replaced().map(queries -> Lists.map(queries, row)));
        } else if (count instanceof Count.Inferred inferred) {
            long members = session.execute(inferred.insert().renaming(standIns));
            countsOf(inferred.dimension()).addInferred(members, inferred.newKeys());
            if (members > 0 && !inferred.newKeys()) {
                // Nothing tells which of the old keys have come back.
                changes.remove(inferred.dimension());
            }
        } else if (count instanceof Count.Revisions revisions) {
            List<String> columns = revisions.columns();
            table.watchOnly(columns);
            revisions
                    .query()
                    .ifPresent(query ->
                            table.revise(columns, numbers(query, columns.size()).get(0), runNumber));
        } else {
            Map<String, Published.LookupState> seen = new LinkedHashMap<>();
            ((Count.DimensionState) count)
                    .dimensions()
                    .forEach((name, used) -> seen.put(name, countsOf(name).watch(used, runNumber)));
            table.agreeWith(seen);
        }
    }

    void test(Assert assertion, Plan.Task task) {
        if (assertion instanceof Search search) {
            new Searcher(session, query -> query.renaming(standIns))
                    .run(search)
                    .ifPresent(message -> warn(search, task, message));
        } else if (assertion instanceof Assert.ModelCheck check) {
            new CheckJudge(session, check.table(), check.check())
                    .judge(check, countsOf(check.table().name()).published(), journal);
        } else if (assertion instanceof Assert.NoAddedColumns columns) {
            new AddedColumns(session, columns.stored()).refuseLoss();
        } else {
            countsOf(task).requireBalance();
        }
    }

    private void warn(Search search, Plan.Task task, String message) {
        search.broken().stream()
                .filter(part -> part.kind() == Breach.Kind.CHECK)
                .findFirst()
                .ifPresentOrElse(
                        check -> journal.warnOfCheck(
                                task.table().orElseThrow(), check.names().get(0), message),
                        () -> journal.warn(message));
    }

    boolean holds(Condition condition, Plan.Task task) {
        if (condition instanceof Condition.Any any) {
            return session.number(any.count().renaming(standIns)) > 0;
        } else if (condition instanceof Condition.Removed removed) {
            return countsOf(task).hasRemoved(removed.removal());
        } else if (condition instanceof Condition.Unknown unknown) {
            return countsOf(task).hasUnknown(unknown.role());
        } else if (condition instanceof Condition.InputsChanged inputs) {
            return inputs.tables()
                    .map(tables -> tables.stream().anyMatch(table -> hasChanged(table) || marts.refreshed(table)))
                    .orElseGet(() ->
                            marts.refreshedAny() || counts.keySet().stream().anyMatch(this::hasChanged));
        } else if (condition instanceof Condition.FirstTime once) {
            return askedOnce.add(once.name());
        }
        return switch ((Condition.Flag) condition) {
            case UNACCOUNTED -> countsOf(task).unaccounted() != 0;
            case DROPPED -> countsOf(task).hasDropped();
            case ORPHANS -> countsOf(task).hasNewOrphans();
            case PROFILING -> false;
        };
    }

    private void migrate(Migrate migrate) {
        if (migrate instanceof Migrate.Tables change) {
            change.description()
                    .ifPresentOrElse(
                            name -> new Schemas(session)
                                    .migrateModel(
                                            name,
                                            change.renames(),
                                            change.statements(),
                                            change.tables(),
                                            change.derived()),
                            () -> UsersObjects.onModel(session, change.tables())
                                    .keepThrough(change.statements(), change.derived()));
            change.warnings().forEach(journal::warn);
        } else if (migrate instanceof Migrate.MartTable mart) {
            marts.makeTable(mart.refresh());
        } else {
            new Schemas(session).migrateProject(((Migrate.Scripts) migrate).all(), unfinished);
        }
    }

    private boolean hasChanged(String table) {
        return counts.containsKey(table)
                && state.publishedOf(table)
                        .filter(countsOf(table).published()::hasRowsOf)
                        .isEmpty();
    }

    /** A table of the star with what this build has changed in it, if that is known. */
    private Optional<StoredTable> stored(String table) {
        Optional<TableChange> change = Optional.ofNullable(changes.get(table))
                .or(() -> hasChanged(table) ? Optional.empty() : Optional.of(TableChange.NONE));
        Optional<Table> shape =
                Optional.ofNullable(counts.get(table)).map(TableCounts::table).or(() -> state.existing(table));
        return shape.filter(own -> own.kind() != Table.Kind.STAGING)
                .flatMap(own -> change.map(rows -> new StoredTable(
                        own,
                        (counts.containsKey(table)
                                        ? countsOf(table).published()
                                        : state.publishedOf(table).orElseThrow())
                                .rows(),
                        rows)));
    }

    private long memberChanges() {
        return counts.values().stream()
                .map(TableCounts::stamp)
                .mapToLong(stamp -> stamp.highestKey() + stamp.shifts())
                .sum();
    }

    private List<Row> numbers(Sql query, int columns) {
        return session.query(query.renaming(standIns), Collections.nCopies(columns, Type.INTEGER));
    }

    private TableCounts countsOf(Plan.Task task) {
        return countsOf(task.table().orElseThrow());
    }

    private TableCounts countsOf(String table) {
        return Objects.requireNonNull(counts.get(table));
    }

    /** This runner, for the steps of one task. */
    private final class TaskLoading implements Loading {
        private final Plan.Task task;

        TaskLoading(Plan.Task task) {
            this.task = task;
        }

        @Override
        public Workspace workspace() {
            return workspace;
        }

        @Override
        public void run(Map<String, String> tables, List<Step> steps) {
            Map<String, String> outer = standIns;
            standIns = Maps.concat(outer, tables);
            steps.forEach(step -> StepRunner.this.run(step, task));
            standIns = outer;
        }

        @Override
        public Published state(String table) {
            return countsOf(table).published();
        }

        @Override
        public void tally(String table, String name, Optional<Long> number) {
            countsOf(table).tally(name, number);
        }

        @Override
        public Optional<TableChange> changeOf(String table) {
            return Optional.ofNullable(changes.get(table));
        }

        @Override
        public void record(String table, Optional<TableChange> change) {
            change.ifPresentOrElse(rows -> changes.put(table, rows), () -> changes.remove(table));
        }

        @Override
        public boolean marksRun(Table fact) {
            return publication.marksRun(fact);
        }
    }
}
