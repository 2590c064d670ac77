package dev.loadstar.internal.project;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.RunLog;
import dev.loadstar.internal.engine.store.Schemas;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.state.PastRuns;
import dev.loadstar.state.RunHistory.Run;
import dev.loadstar.type.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;

/** Reads the run history in a short session for each call, and waits out a build that keeps readers away. */
public final class RecordedRuns extends PastRuns {
    /** A build has the warehouse for a while before it announces its run, and for a moment after its end. */
    private static final int MOST_TRIES = 50;

    private static final Duration BETWEEN_TRIES = Duration.ofMillis(100);

    private final Backend backend;
    private final Warehouse warehouse;

    public RecordedRuns(Backend backend, Warehouse warehouse) {
        this.backend = backend;
        this.warehouse = warehouse;
    }

    public Warehouse warehouse() {
        return warehouse;
    }

    @Override
    public Listing latest(int most) {
        return read(
                session -> {
                    long last = RunLog.last(session);
                    List<Run> runs = new ArrayList<>(settled(session, last - most + 1, last));
                    Collections.reverse(runs);
                    return new Listing(List.copyOf(runs), true, failing(session, last - most + 1));
                },
                running -> Optional.of(new Listing(List.of(running), false, Map.of())));
    }

    @Override
    public Detail get(long number) {
        return read(
                session -> detail(session, number),
                running -> Optional.of(new Detail(running, List.of(), List.of(), Optional.empty(), List.of()))
                        .filter(detail -> running.number() == number));
    }

    /** Whether the last run before this one that either published or failed is one that failed. */
    public boolean followsFailure(long number) {
        Sql query = Sql.of(
                "select r.status from {} r where r.run < {} and r.status in ('ok', 'failed') order by r.run desc limit 1",
                ControlTable.RUNS.table(),
                Sql.number(number));
        return read(
                session -> session.query(query, List.of(Type.TEXT)).stream()
                        .anyMatch(row -> row.text(0).equals("failed")),
                running -> Optional.empty());
    }

    /** Where a build keeps readers out, the answer can come only from the run that it has announced. */
    private <T> T read(Function<Session, T> reading, Function<Run, Optional<T>> instead) {
        for (int tries = 1; ; tries++) {
            try {
                return visit(reading);
            } catch (Refusals.Busy busy) {
                Optional<Run> running = warehouse
                        .exclusiveAccess()
                        .note()
                        .map(RunLog.Announcement::parse)
                        .map(run -> new Run(run.run(), "running", run.started(), Optional.empty(), Map.of(), 0));
                if (running.isPresent() || tries == MOST_TRIES) {
                    return running.flatMap(instead).orElseThrow(() -> busy);
                }
                Cancellation.check();
                LockSupport.parkNanos(BETWEEN_TRIES.toNanos());
            }
        }
    }

    private <T> T visit(Function<Session, T> reading) {
        return warehouse.exclusiveAccess().readBriefly(() -> {
            try (Session session = Session.open(backend, warehouse, Warehouse.Access.READ)) {
                new Schemas(session).requireBuilt();
                return reading.apply(session);
            }
        });
    }

    /** A run that is recorded as running while nobody holds the lock was killed. */
    private List<Run> settled(Session session, long first, long last) {
        List<Run> runs = new RunReader(session).runs(first, last);
        if (runs.stream().noneMatch(Run::isRunning) || session.call(warehouse::isBuilding)) {
            return runs;
        }
        // It may instead have ended between the snapshot and the look at the lock, which a new snapshot shows.
        session.rollback();
        return new RunReader(session)
                .runs(first, last).stream()
                        .map(run -> run.isRunning() ? RunReader.interrupted(run) : run)
                        .toList();
    }

    private Detail detail(Session session, long number) {
        Run run = settled(session, number, number).stream()
                .findFirst()
                .orElseThrow(() -> Fault.MODEL.failure("There is no run " + number + " in " + warehouse.description()
                        + ". `loadstar runs` lists them."));
        List<Ledger.Timing> steps = new ArrayList<>();
        List<Ledger.Entry> tables = new ArrayList<>();
        Sql query = Sql.of(
                        "select s.name, s.seconds, s.{table}, s.counts from {steps} s where s.run = {run} order by s.step")
                .with("table", Sql.name("table"))
                .with("steps", ControlTable.STEPS.table())
                .with("run", number);
        for (Row step : session.query(query, List.of(Type.TEXT, Type.DOUBLE, Type.TEXT, Type.TEXT))) {
            double seconds = (Double) Objects.requireNonNull(step.values().get(1));
            steps.add(new Ledger.Timing(step.text(0), Duration.ofMillis(Math.round(seconds * 1000))));
            if (step.values().get(2) instanceof String table) {
                tables.add(RunReader.entry(table, Json.readObject(step.text(3))));
            }
        }
        Sql error = Sql.of(
                "select r.error from {} r where r.run = {} and r.error is not null",
                ControlTable.RUNS.table(),
                Sql.number(number));
        return new Detail(
                run,
                List.copyOf(steps),
                List.copyOf(tables),
                session.query(error, List.of(Type.TEXT)).stream().findFirst().map(row -> row.text(0)),
                failing(session, number).getOrDefault(number, List.of()));
    }

    private static Map<Long, List<String>> failing(Session session, long first) {
        Map<Long, List<String>> failing = new HashMap<>();
        new StateStore(session)
                .verdictsSince(session.relations(), Sql.number(first))
                .forEach((run, verdicts) -> failing.put(run, verdicts.failingAt(run)));
        return failing;
    }
}
