package dev.loadstar.internal.run;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.engine.store.RunLog;
import dev.loadstar.internal.engine.store.SourceStore;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.engine.store.UnfinishedScripts;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.plan.step.FallibleExpressions;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.shadow.PublishedTables;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.sql.Table;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Runs a plan as one publication: the star, its state and the run's record commit together or not at all. */
record Publisher(
        Session session,
        Journal journal,
        RunLog log,
        Optional<Consumer<Verdict>> observer,
        UnfinishedScripts unfinished) {
    /** Takes the model's marts, and the sizes of those that are there, for the ledger. */
    void publish(Plan plan, State state, List<Mart> marts, Map<String, Long> sizes, VerdictWriter attestation) {
        try {
            session.run(connection -> {
                try (Publication publication = session.transaction().publish(log.run(), lineup(plan))) {
                    StepRunner runner =
                            new StepRunner(session, publication, plan, state, journal, observer, unfinished);
                    plan.tasks().forEach(runner::run);
                    record(plan, state, runner.tallies());
                    runner.marts().entries(sizes, marts).forEach(journal::add);
                    new StateStore(session).save(log.run(), attestation.of(log.run(), journal));
                    log.finish(journal.ledger(), Optional.empty());
                    journal.step("publish", () -> session.run(open -> publication.commit()));
                }
            });
        } catch (TaskFailure e) {
            throw explained(e.task, state, e.failure);
        }
    }

    /** The plan has the tables in the order of their loads, and no earlier state for one that starts over. */
    private static PublishedTables lineup(Plan plan) {
        List<Plan.Outcome> star = plan.tables().stream()
                .filter(outcome -> outcome.table().kind() != Table.Kind.STAGING)
                .toList();
        return new PublishedTables(
                star.stream().map(Plan.Outcome::table).toList(),
                star.stream()
                        .filter(outcome -> outcome.before().isEmpty())
                        .map(outcome -> outcome.table().name())
                        .collect(Collectors.toSet()));
    }

    private void record(Plan plan, State state, Collection<TableCounts> tallies) {
        StateStore store = new StateStore(session);
        for (Table table : plan.retired()) {
            store.forget(table.name());
            if (table.kind() == Table.Kind.STAGING) {
                new SourceStore(session, TableNames.inModel(table)).forget();
            }
        }
        for (TableCounts tally : tallies) {
            Table table = tally.outcome.table();
            Optional<Published> published = Optional.of(tally.published());
            if (!published.equals(state.publishedOf(table.name()))
                    || !table.equals(state.shapes().get(table.name()))) {
                store.save(table, published);
            }
            if (table.kind() != Table.Kind.STAGING) {
                journal.add(tally.entry());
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
