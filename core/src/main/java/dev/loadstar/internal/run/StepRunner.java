package dev.loadstar.internal.run;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.engine.store.Schemas;
import dev.loadstar.internal.engine.store.UnfinishedScripts;
import dev.loadstar.internal.engine.store.UsersObjects;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Removal;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.type.Type;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Runs a plan's steps inside a publication, and keeps the counts. */
final class StepRunner {
    private final Set<String> ranOnce = new HashSet<>();
    private final Session session;
    private final Publication publication;
    private final State state;
    private final MartRunner marts;
    private final Journal journal;
    private final UnfinishedScripts unfinished;
    private final Optional<Consumer<Verdict>> observer;
    private final Map<String, TableCounts> tallies = new LinkedHashMap<>();

    StepRunner(
            Session session,
            Publication publication,
            Plan plan,
            State state,
            Journal journal,
            Optional<Consumer<Verdict>> observer,
            UnfinishedScripts unfinished) {
        this.unfinished = unfinished;
        this.observer = observer;
        this.session = session;
        this.publication = publication;
        this.journal = journal;
        this.state = state;
        marts = new MartRunner(session, publication, journal);
        plan.tables().forEach(outcome -> tallies.put(outcome.table().name(), new TableCounts(outcome)));
    }

    Collection<TableCounts> tallies() {
        return tallies.values();
    }

    MartRunner marts() {
        return marts;
    }

    void run(Plan.Task task) {
        journal.step(task.name(), () -> runSteps(task));
    }

    private void runSteps(Plan.Task task) {
        try {
            task.steps().forEach(step -> run(step, task));
        } catch (StatementFailure e) {
            throw new TaskFailure(task, e);
        }
    }

    private void run(Step step, Plan.Task task) {
        if (step instanceof Step.Execute execute) {
            session.execute(execute.statement());
        } else if (step instanceof Step.Migrate migrate) {
            new Schemas(session)
                    .migrateModel(
                            migrate.description(),
                            migrate.renames(),
                            migrate.statements(),
                            migrate.tables(),
                            migrate.derived());
        } else if (step instanceof Step.RequireOwnColumns required) {
            new AddedColumns(session, required.stored()).refuseLoss();
        } else if (step instanceof Step.Warn warn) {
            journal.warn(warn.message());
        } else if (step instanceof Step.Shape shape) {
            marts.shape(shape.refresh());
        } else if (step instanceof Step.Refresh refresh) {
            marts.refresh(refresh, changedTables());
        } else if (step instanceof Step.Postpone postpone) {
            marts.postpone(postpone.mart());
        } else if (step instanceof Step.Retire retire) {
            UsersObjects.onModel(session, List.of(retire.table())).keepThrough(List.of(retire.drop()));
        } else if (step instanceof Step.Scripts scripts) {
            new Schemas(session).migrateProject(scripts.all(), unfinished);
        } else if (step instanceof Step.Delete delete) {
            session.run(connection -> publication.delete(delete.table(), delete.condition()));
        } else if (step instanceof Step.Forget forget) {
            session.run(connection -> session.transaction().delete(forget.table(), Optional.of(forget.condition())));
        } else if (step instanceof Step.Once once) {
            if (ranOnce.add(once.statement().toString())) {
                session.execute(once.statement());
            }
        } else if (step instanceof Step.Find find) {
            find(find);
        } else if (step instanceof Step.Doubt doubt) {
            if (observer.isEmpty()) {
                new Search(session, doubt.find())
                        .run(UnaryOperator.identity())
                        .ifPresent(message -> journal.warnOfCheck(
                                doubt.table().name(), doubt.check().name(), message));
            }
        } else if (step instanceof Step.Judge judge) {
            if (observer.isEmpty()) {
                new CheckJudge(session, judge.table(), judge.check())
                        .judge(judge.evidence(), tally(judge.table().name()).intake, journal);
            }
        } else if (step instanceof Step.Infer infer) {
            TableCounts dimension = tally(infer.dimension());
            long members = session.execute(infer.insert());
            dimension.highestKey += infer.mints() ? members : 0;
            dimension.shifts += infer.mints() || members == 0 ? 0 : 1;
        } else if (step instanceof Step.IfAny branch) {
            runIf(observer.isEmpty() && session.number(branch.count()) > 0, branch.steps(), task);
        } else if (step instanceof Step.Explained explained) {
            new Search(session, explained.find())
                    .explainedBy(explained.causes())
                    .ifPresent(journal::warn);
        } else if (step instanceof Step.UntilNoneInferred rounds) {
            long before;
            do {
                before = memberChanges();
                rounds.tasks().forEach(this::runSteps);
            } while (memberChanges() > before);
        } else if (step instanceof Step.Generate add) {
            TableCounts dimension = tally(add.dimension().name());
            long members = session.call(connection -> publication.append(add.dimension(), add.select()));
            dimension.read += members;
            dimension.loaded += members;
        } else {
            count(step, task, tally(task.table().orElseThrow()));
        }
    }

    private Set<String> changedTables() {
        return tallies.entrySet().stream()
                .filter(table -> state.publishedOf(table.getKey())
                        .filter(table.getValue().published()::hasRowsOf)
                        .isEmpty())
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private long memberChanges() {
        return tallies.values().stream()
                .mapToLong(tally -> tally.highestKey + tally.shifts)
                .sum();
    }

    private void count(Step step, Plan.Task task, TableCounts tally) {
        if (step instanceof Step.Sift sift) {
            sift(sift, tally);
        } else if (step instanceof Step.Append append) {

            tally.loaded = session.call(connection -> publication.append(append.table(), append.select()));
        } else if (step instanceof Step.Fold fold) {
            fold(fold, tally);
        } else if (step instanceof Step.Reject reject) {
            long rows = session.number(reject.count());
            tally.rejected += rows;
            tally.addOrphans(reject.orphans() ? rows : 0);
        } else if (step instanceof Step.Park park) {
            tally.addOrphans(session.number(park.count()));
        } else if (step instanceof Step.IfUnknown branch) {
            runIf(tally.unknown.getOrDefault(branch.role(), 0L) > 0, branch.steps(), task);
        } else if (step instanceof Step.IfUnaccounted branch) {
            runIf(observer.isEmpty() && tally.unaccounted() != 0, branch.steps(), task);
        } else if (step instanceof Step.IfRemoved branch) {
            runIf(observer.isEmpty() && tally.removals.contains(branch.removal()), branch.steps(), task);
        } else if (step instanceof Step.IfDropped branch) {
            runIf(observer.isEmpty() && tally.entry().filteredInAll() + tally.rejected > 0, branch.steps(), task);
        } else if (step instanceof Step.IfOrphans branch) {
            runIf(observer.isEmpty() && tally.metOrphans, branch.steps(), task);
        } else if (step instanceof Step.IfProfiling branch) {
            runIf(observer.isPresent(), branch.steps(), task);
        } else if (step instanceof Step.Begin begin) {
            tally.read = session.number(begin.read());
            tally.orphans = begin.whole() ? 0 : tally.orphans;
        } else if (step instanceof Step.Shift shift) {
            tally.shifts += session.number(shift.count()) > 0 ? 1 : 0;
        } else if (step instanceof Step.Saw saw) {
            tally.seen.clear();
            saw.dimensions()
                    .forEach(dimension ->
                            tally.seen.put(dimension, tally(dimension).stamp()));
        } else if (step instanceof Step.IfMembersChanged branch) {
            runIf(
                    true,
                    branch.dimensions().stream().map(this::tally).anyMatch(tally::isBehind)
                            ? branch.whole()
                            : branch.otherwise(),
                    task);
        } else if (step instanceof Step.Balance) {
            balance(tally);
            tally.intake = new Published.Intake(tally.read, new LinkedHashMap<>(tally.filtered), tally.rejected);
        } else {
            measure((Step.Measure) step, tally);
        }
    }

    private void runIf(boolean needed, List<Step> steps, Plan.Task task) {
        if (needed) {
            steps.forEach(step -> run(step, task));
        }
    }

    private void sift(Step.Sift sift, TableCounts tally) {
        for (Row row : session.query(sift.counts(), List.of(Type.INTEGER, Type.INTEGER))) {
            Removal removal = sift.removals().get((int) row.number(0) - 1);
            if (removal instanceof Removal.Filtered filtered) {
                tally.filtered.put(filtered.rule(), row.number(1));
            } else if (removal instanceof Removal.Duplicate) {
                tally.duplicates = row.number(1);
            }
            tally.removals.add(removal);
        }
    }

    private void fold(Step.Fold fold, TableCounts tally) {
        Row counts = session.query(fold.counts(), List.of(Type.INTEGER, Type.INTEGER))
                .get(0);
        long folded = counts.number(1) - counts.number(0);
        tally.loaded = counts.number(0);
        tally.merged += fold.merges() ? folded : 0;
        tally.duplicates += fold.merges() ? 0 : folded;
    }

    private void balance(TableCounts tally) {
        if (observer.isEmpty() && tally.unaccounted() != 0) {
            throw new LoadstarException(
                    Fault.DATA,
                    tally.outcome.table().name() + ": the rows do not add up: "
                            + Json.write(tally.entry().counts())
                            + ".\nIf its staging table was changed outside loadstar, build with --refresh, which reads again what differs.");
        }
    }

    private void measure(Step.Measure measure, TableCounts tally) {
        Optional<Sql> ofAdded = measure.ofAdded().filter(any -> publication.marksRun(tally.outcome.table()));
        Row size = session.query(
                        ofAdded.orElse(measure.query()),
                        Collections.nCopies(measure.roles().size() + 3, Type.INTEGER))
                .get(0);
        if (size.number(2) > 0) {
            throw new LoadstarException(
                    Fault.DATA,
                    tally.outcome.table().name() + ": a key has no member in " + Counts.of(size.number(2), "row")
                            + ". A dimension was changed outside loadstar. Build with --rebuild.");
        }
        if (ofAdded.isEmpty()) {
            tally.rows = 0;
            tally.unknown.clear();
        }
        tally.rows += size.number(0);
        tally.highestKey = Math.max(tally.highestKey, size.number(1));
        for (int i = 0; i < measure.roles().size(); i++) {
            tally.unknown.merge(measure.roles().get(i), size.number(i + 3), Long::sum);
        }
    }

    private void find(Step.Find find) {
        if (observer.isPresent()) {
            find.claim().ifPresent(claim -> observer.get().accept(verdict(find, claim)));
            return;
        }
        new Search(session, find).run(UnaryOperator.identity()).ifPresent(journal::warn);
    }

    private Verdict verdict(Step.Find find, Step.Claim claim) {
        long count = session.number(find.count());
        ExampleTable examples = count == 0 ? ExampleTable.NONE : ExampleTable.fetch(session, find.examples());
        return new Verdict(claim.table(), claim.kind(), claim.text(), count, examples.columns(), examples.rows());
    }

    private TableCounts tally(String table) {
        return Objects.requireNonNull(tallies.get(table));
    }
}
