package dev.loadstar.internal.run;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.engine.store.RunLog;
import dev.loadstar.internal.engine.store.SourceStore;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.engine.store.UnfinishedScripts;
import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.fingerprint.CheckTerms;
import dev.loadstar.internal.plan.derived.Inventory;
import dev.loadstar.internal.plan.step.FallibleExpressions;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.stage.RemovedRows;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.State;
import dev.loadstar.internal.state.Verdicts;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.spi.backend.PublishedTables;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.sql.Table;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Runs a plan as one publication: the star, its state and the run's record commit together or not at all. */
record Publisher(
        Build build, Session session, Journal journal, RunLog log, UnfinishedScripts unfinished, Planning planning) {
    void publish() {
        Plan plan = planning.plan();
        publish(plan, publication -> new StepRunner(this, publication, plan));
    }

    void publish(Plan plan, Function<Publication, StepRunner> runners) {
        Map<String, CheckTerms> terms =
                CheckTerms.of(planning.star(), build.model(), build.backend().name());
        Verdicts earlier = build.options().select().isEmpty()
                ? Verdicts.NONE
                : new StateStore(session)
                        .latestVerdicts(planning.inventory().state().relations());
        session.commit();
        try {
            session.run(connection -> {
                try (Publication publication = session.transaction().publish(log.run(), tablesOf(plan))) {
                    StepRunner runner = runners.apply(publication);
                    plan.tasks().forEach(task -> journal.step(task.name(), () -> runner.run(task)));
                    runner.end();
                    record(plan, planning.state(), runner.counts());
                    runner.marts.entries().forEach(journal::add);
                    new StateStore(session).save(log.run(), verdicts(terms, earlier));
                    log.finish(journal.ledger(), Optional.empty());
                    journal.step("publish", () -> session.run(open -> publication.commit()));
                }
            });
        } catch (TaskFailure e) {
            throw explained(e.task, planning.state(), e.failure);
        }
    }

    /** Which checks of the selected tables warned in this run. The earlier verdicts stand for the other tables. */
    private Verdicts verdicts(Map<String, CheckTerms> selected, Verdicts earlier) {
        Map<String, Verdicts.Verdict> tables = new LinkedHashMap<>(earlier.tables());
        selected.forEach((table, terms) -> {
            List<String> warned = terms.checks().stream()
                    .filter(check -> check.warns() && journal.hasFailed(table, check.name()))
                    .map(Check::name)
                    .toList();
            tables.put(table, new Verdicts.Verdict(log.run(), terms.fingerprint(), warned));
        });
        return new Verdicts(tables);
    }

    /** The plan has the tables in the order of their loads, and no earlier state for one that starts over. */
    private PublishedTables tablesOf(Plan plan) {
        Map<String, Table.Kind> kinds = new HashMap<>();
        Inventory inventory = planning.inventory();
        inventory.sizes().keySet().forEach(mart -> kinds.put(mart, Table.Kind.MART));
        planning.star().marts().forEach(mart -> kinds.put(mart.tableName(), Table.Kind.MART));
        inventory.state().shapes().values().forEach(table -> kinds.put(table.name(), table.kind()));
        plan.tables()
                .forEach(outcome ->
                        kinds.put(outcome.table().name(), outcome.table().kind()));
        List<Plan.Outcome> star =
                Lists.filter(plan.tables(), outcome -> outcome.table().kind() != Table.Kind.STAGING);
        return new PublishedTables(
                Lists.map(star, Plan.Outcome::table),
                star.stream()
                        .filter(outcome -> outcome.before().isEmpty())
                        .map(outcome -> outcome.table().name())
                        .collect(Collectors.toSet()),
                kinds);
    }

    private void record(Plan plan, State state, Collection<TableCounts> tables) {
        StateStore store = new StateStore(session);
        for (Table table : plan.retired()) {
            store.forget(table.name());
            if (table.kind() == Table.Kind.STAGING) {
                new SourceStore(session, TableNames.inModel(table)).forget();
                new RemovedRows(session, table, state.relations()).drop();
            }
        }
        for (TableCounts counts : tables) {
            Table table = counts.table();
            Optional<Published> published = Optional.of(counts.published());
            if (!published.equals(state.publishedOf(table.name()))
                    || !table.equals(state.shapes().get(table.name()))) {
                store.save(table, published);
            }
            if (table.kind() != Table.Kind.STAGING) {
                journal.add(counts.entry());
            } else {
                new RemovedRows(session, table, state.relations()).clear();
            }
        }
    }

    private LoadstarException explained(Plan.Task task, State state, StatementFailure failure) {
        Optional<Diagnosis.Finding> found = Optional.empty();
        if (failure.kind() == SqlFailure.VALUE && task.suspects().isPresent()) {
            FallibleExpressions suspects = task.suspects().get();
            try {
                found = new Diagnosis(session, suspects, state.batchesOf(suspects.source()), failure.getMessage())
                        .explain();
            } catch (StatementFailure e) {
                failure.addSuppressed(e);
            }
        }
        return new Breach(
                failure.fault(),
                found.map(Diagnosis.Finding::text)
                        .orElse("The step '" + task.name() + "' failed. " + failure.getMessage()),
                found.map(Diagnosis.Finding::broken).orElse(List.of()),
                failure);
    }
}
