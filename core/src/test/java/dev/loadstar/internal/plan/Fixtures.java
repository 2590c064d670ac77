package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.graph.resolve.Resolver;
import dev.loadstar.internal.metric.QueryResolver;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.yaml.ModelReader;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.backend.Capabilities;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Stars and states that are made by hand, for tests of planning that need no file and no engine. */
public final class Fixtures {
    private static final LocalDateTime NOW = LocalDateTime.of(2025, 1, 31, 12, 0);
    private static final long ROWS = 10;

    private Fixtures() {}

    /** Takes the header of each source, as in {@code "id,city"}. */
    public static Star star(String yaml, Map<String, String> headers) {
        Map<String, Map<String, List<Field>>> fields = new HashMap<>();
        headers.forEach((source, header) -> fields.put(
                source,
                Map.of(
                        source + ".csv",
                        Stream.of(header.split(",", -1))
                                .map(name -> Field.of(name, Type.TEXT))
                                .toList())));
        Model model = new ModelReader(Map.of(), Map.of(), List.of()).parse(yaml);
        return new QueryResolver(model, () -> "any")
                .addMarts(new Resolver(model, fields, source -> List.of(), model.sourceNames()).star());
    }

    /** The state once each of these sources has staged one more file. */
    public static State staged(State before, String... sources) {
        Map<String, List<StagedBatch>> batches = new HashMap<>(before.batches());
        long id = before.highestBatch();
        for (String source : sources) {
            id++;
            Unit file = new Unit(source + id + ".csv", "", "content " + id);
            StagedBatch batch = new StagedBatch(id, file, id, "", "", List.of(), ROWS, 0, Optional.empty());
            batches.put(source, Lists.concat(before.batchesOf(source), List.of(batch)));
        }
        return new State(before.shapes(), before.published(), batches, before.relations());
    }

    /** The state after a first build of a star, in which each source has one file and each table ten rows. */
    public static State built(Star star) {
        State staged =
                staged(State.EMPTY, star.sources().stream().map(Staging::name).toArray(String[]::new));
        Map<String, Table> shapes = new LinkedHashMap<>();
        Map<String, Published> published = new HashMap<>();
        Map<String, Published.LookupState> stamps = new HashMap<>();
        star.all(Dimension.class)
                .forEach(dimension -> stamps.put(dimension.tableName(), new Published.LookupState(ROWS, 0, Map.of())));
        for (Plan.Outcome outcome : Planner.plan(
                        star, staged, request(new DefaultDialect(), DefaultDialect.CAPABILITIES, 1))
                .tables()) {
            String table = outcome.table().name();
            shapes.put(table, outcome.table());
            published.put(
                    table,
                    new Published(
                            outcome.basis(),
                            ROWS,
                            stamps.getOrDefault(table, Published.LookupState.NONE),
                            0,
                            Map.of(),
                            stamps,
                            Published.LoadCounts.NONE,
                            Map.of()));
        }
        return new State(shapes, published, staged.batches(), shapes.keySet());
    }

    public static Request request(Dialect dialect, Capabilities capabilities, long run) {
        return new Request(
                "any", dialect, capabilities, run, NOW.plusDays(run), NOW.plusYears(1), false, false, false, Set.of());
    }
}
