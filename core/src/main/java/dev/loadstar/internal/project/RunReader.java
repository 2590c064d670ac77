package dev.loadstar.internal.project;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.State;
import dev.loadstar.internal.state.Verdicts;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.state.RunHistory;
import dev.loadstar.state.RunHistory.Load;
import dev.loadstar.state.RunHistory.Run;
import dev.loadstar.state.RunHistory.TableStatus;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the control tables of runs and their steps, in one session. */
record RunReader(Session session) {
    RunHistory history(State state, int mostRuns) {
        long first = 1
                + session.number(
                        Sql.of("""
                select max(b.run)
                from (select r.run, row_number() over (order by r.run desc) as newness
                      from {runs} r where r.status <> 'staged') b
                where b.newness > {most}""").with("runs", ControlTable.RUNS.table()).with("most", mostRuns));
        List<Run> builds = new ArrayList<>();
        long read = 0;
        for (Run run : runs(first, Long.MAX_VALUE)) {
            read += run.read();
            if (!run.status().equals("staged")) {
                Run build = new Run(run.number(), run.status(), run.started(), run.seconds(), run.sizes(), read);
                builds.add(wasKilled(run) ? interrupted(build) : build);
                read = 0;
            }
        }
        long published = lastRun(Sql.of("r.status = 'ok'"));
        Map<Long, Map<String, TableStatus>> statuses = new HashMap<>();
        new StateStore(session)
                .verdictsSince(state.relations(), Sql.number(Math.min(first, published)))
                .forEach((run, verdicts) -> statuses.put(run, statuses(verdicts)));
        Map<String, Long> built = built(state, statuses.getOrDefault(published, Map.of()), published);
        Optional<Long> setback = Optional.of(
                        lastRun(Sql.of("r.status in ('failed', 'interrupted') and r.run < {}", Sql.number(published))))
                .filter(run -> run > 0);
        Map<String, Load> loads = loads();
        Map<Long, Run> named = new HashMap<>();
        builds.forEach(run -> named.put(run.number(), run));
        Stream.of(
                        built.values().stream(),
                        setback.stream(),
                        loads.values().stream().map(Load::run))
                .flatMap(numbers -> numbers)
                .filter(number -> !named.containsKey(number))
                .forEach(number -> runs(number, number).forEach(run -> named.put(number, run)));
        return new RunHistory(builds, loads, statuses, built, setback, named);
    }

    private static Map<String, TableStatus> statuses(Verdicts verdicts) {
        Map<String, TableStatus> statuses = new LinkedHashMap<>();
        verdicts.tables()
                .forEach((table, verdict) -> statuses.put(table, new TableStatus(verdict.run(), verdict.failing())));
        return statuses;
    }

    /** By table, the last run that included it. A table without a status dates from the last run that recorded none. */
    private Map<String, Long> built(State state, Map<String, TableStatus> statuses, long published) {
        long unrecorded = statuses.isEmpty()
                ? published
                : lastRun(Sql.of(
                        "r.status = 'ok' and r.run < (select min(v.run) from {} v)", ControlTable.VERDICTS.table()));
        Map<String, Long> built = new HashMap<>();
        state.published().keySet().forEach(table -> built.put(table, unrecorded));
        statuses.forEach((table, status) -> built.replace(table, status.run()));
        return built;
    }

    /** 0 if there is none. */
    private long lastRun(Sql condition) {
        return session.number(Sql.of("select max(r.run) from {} r where {}", ControlTable.RUNS.table(), condition));
    }

    /** Asked in a session of its own: this one's snapshot cannot tell a killed run from one that has just ended. */
    private boolean wasKilled(Run run) {
        return run.isRunning()
                && new RecordedRuns(session.backend(), session.warehouse())
                        .get(run.number())
                        .run()
                        .status()
                        .equals("interrupted");
    }

    static Run interrupted(Run run) {
        return new Run(run.number(), "interrupted", run.started(), run.seconds(), run.sizes(), run.read());
    }

    /** The runs with these numbers and those between, oldest first, each with only the rows that it read itself. */
    List<Run> runs(long first, long last) {
        Sql steps = ofSteps("""
                select s.run, s.{table}, s.{rows}, case when s.loaded is null then s.{read} end
                from {steps} s where s.{table} is not null and s.run between {first} and {last}""").with("first", first).with("last", last);
        Map<Long, Map<String, Long>> sizes = new HashMap<>();
        Map<Long, Long> read = new HashMap<>();
        session.stream(steps, List.of(Type.INTEGER, Type.TEXT, Type.INTEGER, Type.INTEGER), step -> {
            sizes.computeIfAbsent(step.number(0), run -> new HashMap<>()).put(step.text(1), step.number(2));
            read.merge(step.number(0), step.number(3), Long::sum);
        });
        Sql runs = Sql.of("""
                select r.run, r.status, r.started_at, r.seconds
                from {runs} r where r.run between {first} and {last} order by r.run""")
                .with("runs", ControlTable.RUNS.table())
                .with("first", first)
                .with("last", last);
        return Lists.map(
                session.query(runs, List.of(Type.INTEGER, Type.TEXT, Type.TIMESTAMP, Type.DOUBLE)),
                run -> new Run(
                        run.number(0),
                        run.text(1),
                        (LocalDateTime) Objects.requireNonNull(run.values().get(2)),
                        Optional.ofNullable((Double) run.values().get(3)),
                        sizes.getOrDefault(run.number(0), Map.of()),
                        read.getOrDefault(run.number(0), 0L)));
    }

    /** By table, its last load. A failed run has counts only for its staging, which was committed, so they count too. */
    private Map<String, Load> loads() {
        Sql query = ofSteps("""
                select s.run, s.{table}, s.seconds, s.counts from {steps} s
                join (select l.{table} as loaded_table, max(l.run) as last_run from {steps} l
                      where l.name not like 'keep %' and (l.{read} > 0 or l.{rows} = 0) group by l.{table}) m
                  on m.loaded_table = s.{table} and m.last_run = s.run""");
        Map<String, Load> loads = new HashMap<>();
        for (Row step : session.query(query, List.of(Type.INTEGER, Type.TEXT, Type.DOUBLE, Type.TEXT))) {
            double seconds = (Double) Objects.requireNonNull(step.values().get(2));
            loads.put(
                    step.text(1),
                    new Load(step.number(0), seconds, entry(step.text(1), Json.readObject(step.text(3)))));
        }
        return loads;
    }

    /** Fills in the table of steps, and those of its columns whose names are reserved words. */
    private static Sql ofSteps(String template) {
        return Sql.of(template)
                .with("steps", ControlTable.STEPS.table())
                .with("table", Sql.name("table"))
                .with("rows", Sql.name("rows"))
                .with("read", Sql.name("read"));
    }

    static Ledger.Entry entry(String table, Map<String, Object> counts) {
        Map<String, Long> totals = numbers(counts);
        long rows = totals.getOrDefault("rows", 0L);
        long read = totals.getOrDefault("read", 0L);
        long rejected = totals.getOrDefault("rejected", 0L);
        if (!totals.containsKey("loaded")) {
            return new Ledger.Staged(table, rows, read, rejected);
        }
        return new Ledger.Loaded(
                table,
                rows,
                read,
                totals.getOrDefault("loaded", 0L),
                numbers(counts.getOrDefault("filtered", Map.of())),
                totals.getOrDefault("duplicates", 0L),
                rejected,
                totals.getOrDefault("merged", 0L),
                numbers(counts.getOrDefault("unknown", Map.of())));
    }

    private static Map<String, Long> numbers(Object object) {
        Map<String, Long> numbers = new LinkedHashMap<>();
        ((Map<?, ?>) object).forEach((name, value) -> {
            if (value instanceof Number number) {
                numbers.put(String.valueOf(name), number.longValue());
            }
        });
        return numbers;
    }
}
