package dev.loadstar.internal.state;

import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * How each table stood after a run that published. It commits with the star. No build acts on it: it is for readers,
 * who could otherwise not tell a table that was found current from one that {@code --select} left out.
 */
public record Verdicts(Map<String, Verdict> tables) {
    public static final Verdicts NONE = new Verdicts(Map.of());

    /**
     * One table.
     *
     * @param run the last one that included it, whether or not there was anything to load
     * @param terms the fingerprint of what the model said about it, beyond its {@link Published.Basis}
     * @param failing its checks that only warn, and failed
     */
    public record Verdict(long run, String terms, List<String> failing) {}

    /** Those of the last run that has any. */
    public static Verdicts latest(Session session, State state) {
        Sql last = Sql.of("(select max(v.run) from {} v)", ControlTable.VERDICTS.table());
        return since(session, state.relations(), last).values().stream()
                .findFirst()
                .orElse(NONE);
    }

    /** By run. A warehouse from an earlier release has none. */
    public static NavigableMap<Long, Verdicts> since(Session session, Set<String> relations, Sql first) {
        NavigableMap<Long, Verdicts> runs = new TreeMap<>();
        if (relations.contains(ControlTable.VERDICTS.name())) {
            for (Row row : ControlTable.VERDICTS.select(session, Sql.of("where run >= {}", first))) {
                Map<String, Verdict> tables = new LinkedHashMap<>();
                Json.readObject(row.text(1)).forEach((table, fields) -> tables.put(table, verdict((Map<?, ?>) fields)));
                runs.put(row.number(0), new Verdicts(tables));
            }
        }
        return runs;
    }

    private static Verdict verdict(Map<?, ?> fields) {
        return new Verdict(
                ((Number) Objects.requireNonNull(fields.get("run"))).longValue(),
                String.valueOf(fields.get("terms")),
                ((List<?>) Objects.requireNonNull(fields.get("failing")))
                        .stream().map(String::valueOf).toList());
    }

    public void save(Session session, long run) {
        Map<String, Object> fields = new LinkedHashMap<>();
        tables.forEach((table, verdict) -> fields.put(
                table, Json.object("run", verdict.run(), "terms", verdict.terms(), "failing", verdict.failing())));
        ControlTable.VERDICTS.insert(session, run, Json.write(fields));
    }

    /** The checks that only warn and that one run found failing, each as table.check. */
    public List<String> failingAt(long run) {
        return tables.entrySet().stream()
                .filter(table -> table.getValue().run() == run)
                .flatMap(table -> table.getValue().failing().stream().map(check -> table.getKey() + "." + check))
                .toList();
    }

    public List<String> failingIn(String table) {
        Verdict verdict = tables.get(table);
        return verdict == null ? List.of() : verdict.failing();
    }
}
