package dev.loadstar.state;

import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.State;
import dev.loadstar.internal.state.Verdicts;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What {@link RunLog} has recorded, but for the errors, which quote rows.
 *
 * @param runs the latest ones, oldest first, without those that only staged
 * @param loads by table, the last load that read something or left it empty, however long ago
 * @param verdicts by run, for those of the latest that published and recorded any, and for the last that published
 * @param built by table, the last run that included it. Where an earlier release ran, the last that published
 * @param setback the last run that failed or was interrupted before one that published
 * @param earlier by number, the runs that {@code loads}, {@code built} and {@code setback} name, however long ago
 */
public record RunHistory(
        List<Run> runs,
        Map<String, Load> loads,
        Map<Long, Verdicts> verdicts,
        Map<String, Long> built,
        Optional<Long> setback,
        Map<Long, Run> earlier) {
    /**
     * One build.
     *
     * @param status ok, staged, failed, interrupted or running
     * @param started in UTC
     * @param sizes the rows of each table after it
     * @param read the rows read from the sources, by it and by the runs that only staged just before it
     */
    public record Run(
            long number,
            String status,
            LocalDateTime started,
            Optional<Double> seconds,
            Map<String, Long> sizes,
            long read) {
        public boolean succeeded() {
            return status.equals("ok");
        }

        public boolean isRunning() {
            return status.equals("running");
        }

        Run killed() {
            return new Run(number, "interrupted", started, seconds, sizes, read);
        }

        /** The rows of the dimensions and facts after it; empty if it published nothing. */
        public Optional<Long> starRows() {
            return sizes.entrySet().stream()
                    .filter(table ->
                            table.getKey().startsWith("dim_") || table.getKey().startsWith("fact_"))
                    .map(Map.Entry::getValue)
                    .reduce(Long::sum);
        }
    }

    /** One table's account in one run. */
    public record Load(long run, double seconds, Ledger.Entry entry) {}

    public static RunHistory read(Session session, State state, int mostRuns) {
        long first = 1
                + session.number(Sql.of(
                        "select max(b.run) from (select r.run, row_number() over (order by r.run desc) as newness from {} r where r.status <> 'staged') b where b.newness > {}",
                        ControlTable.RUNS.table(),
                        Sql.number(mostRuns)));
        List<Run> builds = new ArrayList<>();
        long read = 0;
        for (Run run : runs(session, first, Long.MAX_VALUE)) {
            read += run.read();
            if (!run.status().equals("staged")) {
                Run build = new Run(run.number(), run.status(), run.started(), run.seconds(), run.sizes(), read);
                builds.add(wasKilled(session, run) ? build.killed() : build);
                read = 0;
            }
        }
        long published = lastRun(session, Sql.of("r.status = 'ok'"));
        NavigableMap<Long, Verdicts> verdicts =
                new StateStore(session).verdictsSince(state.relations(), Sql.number(Math.min(first, published)));
        Map<String, Long> built = built(session, state, verdicts.getOrDefault(published, Verdicts.NONE), published);
        Optional<Long> setback = Optional.of(lastRun(
                        session, Sql.of("r.status in ('failed', 'interrupted') and r.run < {}", Sql.number(published))))
                .filter(run -> run > 0);
        Map<String, Load> loads = loads(session);
        Map<Long, Run> named = new HashMap<>();
        builds.forEach(run -> named.put(run.number(), run));
        Stream.of(
                        built.values().stream(),
                        setback.stream(),
                        loads.values().stream().map(Load::run))
                .flatMap(numbers -> numbers)
                .filter(number -> !named.containsKey(number))
                .forEach(number -> runs(session, number, number).forEach(run -> named.put(number, run)));
        return new RunHistory(builds, loads, verdicts, built, setback, named);
    }

    private static Map<String, Long> built(Session session, State state, Verdicts last, long published) {
        long unrecorded = last.tables().isEmpty()
                ? published
                : lastRun(
                        session,
                        Sql.of(
                                "r.status = 'ok' and r.run < (select min(v.run) from {} v)",
                                ControlTable.VERDICTS.table()));
        Map<String, Long> built = new HashMap<>();
        state.published().keySet().forEach(table -> built.put(table, unrecorded));
        last.tables().forEach((table, verdict) -> built.replace(table, verdict.run()));
        return built;
    }

    /** 0 if there is none. */
    private static long lastRun(Session session, Sql condition) {
        return session.number(Sql.of("select max(r.run) from {} r where {}", ControlTable.RUNS.table(), condition));
    }

    /** Asked in a session of its own: this one's snapshot cannot tell a killed run from one that has just ended. */
    private static boolean wasKilled(Session session, Run run) {
        return run.isRunning()
                && new PastRuns(session.backend(), session.warehouse())
                        .get(run.number())
                        .run()
                        .status()
                        .equals("interrupted");
    }

    /** The runs with these numbers and those between, oldest first, each with only the rows that it read itself. */
    static List<Run> runs(Session session, long first, long last) {
        Map<Long, Map<String, Long>> sizes = new HashMap<>();
        Map<Long, Long> read = new HashMap<>();
        session.stream(
                Sql.of(
                        "select s.run, s.{}, s.{}, case when s.loaded is null then s.{} end from {} s"
                                + " where s.{} is not null and s.run between {} and {}",
                        Sql.name("table"),
                        Sql.name("rows"),
                        Sql.name("read"),
                        ControlTable.STEPS.table(),
                        Sql.name("table"),
                        Sql.number(first),
                        Sql.number(last)),
                List.of(Type.INTEGER, Type.TEXT, Type.INTEGER, Type.INTEGER),
                step -> {
                    sizes.computeIfAbsent(step.number(0), run -> new HashMap<>())
                            .put(step.text(1), step.number(2));
                    read.merge(step.number(0), step.number(3), Long::sum);
                });
        return session
                .query(
                        Sql.of(
                                "select r.run, r.status, r.started_at, r.seconds from {} r where r.run between {} and {} order by r.run",
                                ControlTable.RUNS.table(),
                                Sql.number(first),
                                Sql.number(last)),
                        List.of(Type.INTEGER, Type.TEXT, Type.TIMESTAMP, Type.DOUBLE))
                .stream()
                .map(run -> new Run(
                        run.number(0),
                        run.text(1),
                        (LocalDateTime) Objects.requireNonNull(run.values().get(2)),
                        Optional.ofNullable((Double) run.values().get(3)),
                        sizes.getOrDefault(run.number(0), Map.of()),
                        read.getOrDefault(run.number(0), 0L)))
                .toList();
    }

    /** A run that failed has steps with counts only for staging, which stands. */
    private static Map<String, Load> loads(Session session) {
        Sql table = Sql.name("table");
        Sql query = Sql.of(
                """
                select s.run, s.{}, s.seconds, s.counts from {} s
                join (select l.{} as loaded_table, max(l.run) as last_run from {} l
                      where l.name not like 'keep %' and (l.{} > 0 or l.{} = 0) group by l.{}) m
                  on m.loaded_table = s.{} and m.last_run = s.run""",
                table,
                ControlTable.STEPS.table(),
                table,
                ControlTable.STEPS.table(),
                Sql.name("read"),
                Sql.name("rows"),
                table,
                table);
        Map<String, Load> loads = new HashMap<>();
        for (Row step : session.query(query, List.of(Type.INTEGER, Type.TEXT, Type.DOUBLE, Type.TEXT))) {
            double seconds = (Double) Objects.requireNonNull(step.values().get(2));
            loads.put(
                    step.text(1),
                    new Load(step.number(0), seconds, entry(step.text(1), Json.readObject(step.text(3)))));
        }
        return loads;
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
