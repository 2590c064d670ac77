package dev.loadstar.internal.run;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.engine.store.ProjectScripts;
import dev.loadstar.internal.engine.store.RunLog;
import dev.loadstar.internal.engine.store.Schemas;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.engine.store.UnfinishedScripts;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.plan.Planner;
import dev.loadstar.internal.plan.Selection;
import dev.loadstar.internal.plan.step.Migrate;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.stage.Stager;
import dev.loadstar.internal.stage.relation.TableFinder;
import dev.loadstar.internal.stage.scan.SourceScanner;
import dev.loadstar.internal.stage.scan.StagingOptions;
import dev.loadstar.internal.state.AsOfLimit;
import dev.loadstar.internal.state.StagedSchema;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.BuildFailure;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Progress;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.sql.Table;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * One build of one warehouse: take the lock, stage, plan, publish, and record the run.
 *
 * @param home the warehouse in which {@code table} sources are found, which for a scratch build is another
 */
public record Build(
        Path project,
        Model model,
        Backend backend,
        Warehouse warehouse,
        BuildOptions options,
        Progress progress,
        Warehouse home) {
    public Build {
        // History and snapshots only go forward, so one mistyped year would outrank every later build.
        LocalDateTime clock = LocalDateTime.now(model.timezone()).truncatedTo(ChronoUnit.SECONDS);
        options.asOf().filter(AsOfLimit.inZone(model.timezone())::isBefore).ifPresent(moment -> {
            throw Fault.MODEL.failure(
                    "--as-of " + Values.format(moment) + " is more than a day ahead of the clock, which says "
                            + Values.format(clock)
                            + " in the model's time zone. Correct --as-of, or leave it out to mean now.");
        });
    }

    public Build(
            Path project, Model model, Backend backend, Warehouse warehouse, BuildOptions options, Progress progress) {
        this(project, model, backend, warehouse, options, progress, warehouse);
    }

    public Ledger run() {
        return run(ProjectScripts.NONE, Publisher::publish);
    }

    /** A build of the project's own warehouse. Its scripts may reach beyond that, so no scratch build runs them. */
    public Ledger runWithScripts() {
        return run(ProjectScripts.read(project), Publisher::publish);
    }

    /** Stages the sources, and leaves the rest to {@code publish}. */
    Ledger run(ProjectScripts scripts, Consumer<Publisher> publish) {
        return locked((session, journal) -> {
            // Taken under the lock, the moment is later than that of every earlier build.
            LocalDateTime asOf = asOf();
            try (SchemaScan scan = new SchemaScan(this, session, asOf, journal)) {
                Schemas schemas = new Schemas(session);
                long format = schemas.format();
                // A `table` source is scanned on this connection, which the migration needs too.
                if (format == 0 && !model.readsTables()) {
                    // In a first build both are mostly class loading, which is quicker on two threads.
                    scan.scanDuring(() -> schemas.migrateControl(format));
                } else {
                    schemas.migrateControl(format);
                }
                UnfinishedScripts unfinished = new UnfinishedScripts(session);
                recorded(session, journal, log -> {
                    Migrate.Scripts due = new Migrate.Scripts(scripts.scripts(), scripts.pending(session));
                    Selected selected = stage(session, scan, journal, log.run(), asOf);
                    Planning planning = Planning.read(
                            this, Optional.of(session), selected, new StateStore(session).read(), log.run(), due);
                    publish.accept(new Publisher(this, session, journal, log, unfinished, planning));
                });
                try {
                    // The star is published, so it is too late to stop.
                    Cancellation.regardless(unfinished::finish);
                } catch (LoadstarException e) {
                    throw new BuildFailure(e, journal.ledger());
                }
            }
        });
    }

    /** Does work as the warehouse's one writer. */
    Ledger locked(BiConsumer<Session, Journal> work) {
        Journal journal = new Journal(backend.name(), warehouse.description(), progress);
        try (Session session = Session.open(backend, warehouse, Warehouse.Access.WRITE)) {
            work.accept(session, journal);
        } catch (BuildFailure e) {
            throw e;
        } catch (LoadstarException e) {
            Cancellation.checkAfter(e);
            throw new BuildFailure(e, journal.abandoned());
        }
        return journal.ledger();
    }

    /** Does work as the next run. The work records its own success, so that both commit together. */
    void recorded(Session session, Journal journal, Consumer<RunLog> work) {
        RunLog log = RunLog.start(session, model.name());
        progress.recorded(log.run());
        try {
            requireOwnership(session);
            work.accept(log);
        } catch (RuntimeException e) {
            boolean cancelled = Cancellation.isRequested();
            Cancellation.regardless(() -> recordFailure(session, log, journal, e, cancelled));
            throw e;
        }
    }

    SourceScanner scanner(Session session, State state, LocalDateTime asOf) {
        return scanner(TableFinder.staging(session, home), options.refresh(), state, asOf);
    }

    SourceScanner scanner(TableFinder tables, boolean refresh, State state, LocalDateTime asOf) {
        SourceContext context = new SourceContext(project, model.timezone(), refresh, progress);
        return new SourceScanner(model, context, state, staging(asOf), backend::name, Optional.of(tables));
    }

    Star resolve(SourceScanner scanner, Optional<Session> session, State state, Consumer<String> warnings) {
        if (!options.takesStaged()) {
            return scanner.resolve(warnings);
        }
        if (options.refresh()) {
            throw Fault.MODEL.failure(
                    "--refresh reads the sources, so it does not go with --staged. Give it to `loadstar stage`.");
        }
        Map<String, StagedSchema> staged = session.map(open -> new StateStore(open).stagedSchemas(state.relations()))
                .orElse(Map.of());
        return scanner.resolve(options.staged() ? model.sourceNames() : options.stagedSources(), staged, warnings);
    }

    /** The whole star, the part of it that is to be built, and the moment that the build is as of. */
    record Selected(Star whole, Star star, LocalDateTime asOf) {}

    private Selected stage(Session session, SchemaScan scan, Journal journal, long run, LocalDateTime asOf) {
        try (scan) {
            State state = new StateStore(session).read();
            Star whole = scan.star(state);
            SourceScanner scanner = scan.scanner();
            Star star = selected(whole, state);
            Selection.leftOut(whole, star, state).forEach(journal::keep);
            // A change that will be refused is refused before any row is read.
            Planner.refuseEarly(star, seenBy(star, state), request(run, asOf, Set.of()));
            new Stager(session, state, journal, run, staging(asOf), scanner).stage(star.sources());
            return new Selected(whole, star, asOf);
        }
    }

    Request request(long run, LocalDateTime asOf, Set<String> altered) {
        return new Request(
                backend.name(),
                backend.dialect(),
                backend.capabilities(),
                run,
                asOf,
                AsOfLimit.inAnyZone(),
                options.rebuild(),
                options.refresh(),
                options.allowLoss(),
                altered);
    }

    StagingOptions staging(LocalDateTime asOf) {
        return new StagingOptions(
                options.allowLoss(),
                asOf.toLocalDate(),
                options.forget(),
                options.moved(),
                options.refresh() || options.rebuild());
    }

    LocalDateTime asOf() {
        return options.asOf().orElseGet(() -> Offsets.steadily(Instant.now(), model.timezone()));
    }

    Star selected(Star whole, State state) {
        return options.select().isEmpty()
                ? whole
                : whole.only(Selection.of(whole, state, options.select(), options.rebuild()));
    }

    State seenBy(Star star, State state) {
        return options.select().isEmpty()
                ? state
                : state.only(star.tables().stream().map(Table::name).collect(Collectors.toSet()));
    }

    void requireOwnership(Session session) {
        String owner = RunLog.owner(session).orElse(model.name());
        if (!owner.equals(model.name()) && !options.allowLoss()) {
            throw Fault.MODEL.failure(
                    warehouse.description() + " holds the star of the model '" + owner + "', which '" + model.name()
                            + "' would overwrite.\nBuild elsewhere with --schema or --url. If this is the same model under a new name, build once with --allow-loss.");
        }
    }

    private static void recordFailure(
            Session session, RunLog log, Journal journal, RuntimeException failure, boolean cancelled) {
        try {
            session.rollback();
            if (cancelled) {
                log.interrupt(journal.abandoned());
            } else {
                String error = failure instanceof LoadstarException known
                        ? known.getMessage()
                        : Secrets.mask(failure.toString());
                log.finish(journal.abandoned(), Optional.of(error));
            }
            session.commit();
        } catch (StatementFailure e) {
            // With the connection gone, the run stays open; the next build marks it as interrupted.
            failure.addSuppressed(e);
        }
    }
}
