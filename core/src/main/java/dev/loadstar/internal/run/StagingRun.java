package dev.loadstar.internal.run;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.RunLog;
import dev.loadstar.internal.engine.store.Schemas;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.stage.Stager;
import dev.loadstar.internal.stage.scan.SourceScanner;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.sql.Table;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;

/** A build as far as the staging of some sources. It opens no other source, and leaves the star alone. */
public record StagingRun(Build build, List<String> sources) {
    public Ledger run() {
        BuildOptions options = build.options();
        if (sources.isEmpty()) {
            throw Fault.MODEL.failure("Name at least one source to stage.");
        }
        if (options.rebuild() || !options.select().isEmpty() || options.takesStaged()) {
            throw Fault.MODEL.failure(
                    "Staging leaves the star alone. Give `rebuild`, `select` and `staged` to the build.");
        }
        build.model().requireSources(sources);
        return build.locked((session, journal) -> {
            Schemas schemas = new Schemas(session);
            schemas.migrateControl(schemas.format());
            build.recorded(session, journal, log -> stage(session, journal, log));
        });
    }

    private void stage(Session session, Journal journal, RunLog log) {
        LocalDateTime asOf = build.asOf();
        State state = new StateStore(session).read();
        try (SourceScanner scanner = build.scanner(session, state, asOf)) {
            List<Staging> named = scanner.resolveOnly(
                    sources, new StateStore(session).stagedSchemas(state.relations()), journal::warn);
            named.forEach(source -> requireInputs(source, state));
            new Stager(session, state, journal, log.run(), build.staging(asOf), scanner).stage(named);
        }
        log.finishStaging(journal.ledger());
        session.commit();
    }

    private void requireInputs(Staging source, State state) {
        for (String input : Lists.filter(source.inputs(), name -> !sources.contains(name))) {
            Optional<Table> staged = state.existing(TableNames.staging(input));
            if (staged.isEmpty()
                    || !source.transform()
                            .map(transform -> transform.canRead(staged.get()))
                            .orElse(true)) {
                throw Fault.MODEL.failure(source.subject() + " reads '" + input + "', which "
                        + (staged.isEmpty() ? "has not been staged in this warehouse" : "was staged with other columns")
                        + ". Stage that first, or name both.");
            }
        }
    }
}
