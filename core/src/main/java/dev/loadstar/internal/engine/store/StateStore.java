package dev.loadstar.internal.engine.store;

import static dev.loadstar.internal.state.ControlTable.BATCHES;
import static dev.loadstar.internal.state.ControlTable.DERIVED;
import static dev.loadstar.internal.state.ControlTable.PROVENANCE;
import static dev.loadstar.internal.state.ControlTable.SOURCES;
import static dev.loadstar.internal.state.ControlTable.STAGED_SCHEMAS;
import static dev.loadstar.internal.state.ControlTable.TABLES;
import static dev.loadstar.internal.state.ControlTable.VERDICTS;
import static dev.loadstar.internal.state.ControlTable.WATERMARKS;

import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.fingerprint.StoredNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.Derived;
import dev.loadstar.internal.state.Provenance;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Replacement;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.StagedSchema;
import dev.loadstar.internal.state.StagedSource;
import dev.loadstar.internal.state.State;
import dev.loadstar.internal.state.StateJson;
import dev.loadstar.internal.state.Verdicts;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.sql.Table;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Reads the state, and writes the star's part of it in the open transaction, so that it commits with what it describes. */
public record StateStore(Session session) {
    public State read() {

        Map<String, Table> shapes = new LinkedHashMap<>();
        Map<String, Published> published = new LinkedHashMap<>();
        for (ControlRows.Entry row : rows(TABLES).orderedBy("name")) {
            String name = row.text("name");
            shapes.put(name, StateJson.table(name, row.text("shape")));
            row.find("published", String.class).ifPresent(json -> published.put(name, StateJson.published(json)));
        }
        Map<String, List<StagedBatch>> batches = batches();
        Set<String> relations = session.relations();
        Map<String, Provenance> provenance =
                rows(PROVENANCE).byKey(relations, row -> StateJson.provenance(row.text("provenance")));
        return new State(shapes, published, batches, relations, sources(), provenance);
    }

    private Map<String, List<StagedBatch>> batches() {
        Map<String, List<StagedBatch>> batches = new LinkedHashMap<>();
        // Most batches of a source have the same fields, which are parsed once.
        Map<String, List<Field>> fields = new HashMap<>();
        for (ControlRows.Entry row : rows(BATCHES).orderedBy("ordinal")) {
            batches.computeIfAbsent(row.text("source"), source -> new ArrayList<>())
                    .add(new StagedBatch(
                            row.number("batch"),
                            new Unit(row.text("unit"), row.text("stamp"), row.text("content")),
                            row.number("ordinal"),
                            row.text("reader"),
                            row.text("mapping"),
                            fields.computeIfAbsent(row.text("fields"), StateJson::fields),
                            row.number("rows"),
                            row.number("rejected"),
                            row.find("as_of", LocalDate.class)));
        }
        return batches;
    }

    /** How each source was last staged, including those that the model no longer has. */
    private Map<String, StagedSource> sources() {
        Map<String, Object> times = new HashMap<>();
        for (ControlRows.Entry row : rows(WATERMARKS).orderedBy("source")) {
            row.find("last_update_time", Object.class).ifPresent(time -> times.put(row.text("source"), time));
        }
        Map<String, StagedSource> sources = new LinkedHashMap<>();
        for (ControlRows.Entry row : rows(SOURCES).orderedBy("source")) {
            String name = row.text("source");
            IncrementalMode mode = StoredNames.parse(row.text("growth"), IncrementalMode.values(), StoredNames::of);
            Optional<Object> mark = row.find("mark", Object.class).or(() -> Optional.ofNullable(times.get(name)));
            sources.put(
                    name,
                    new StagedSource(mode, row.number("highest_batch"), row.text("key"), row.text("reading"), mark));
        }
        return sources;
    }

    /** By source. */
    public Map<String, StagedSchema> stagedSchemas(Set<String> relations) {
        return rows(STAGED_SCHEMAS).byKey(relations, row -> {
            Map<String, List<Field>> fields = StateJson.fieldsByUnit(row.text("fields"));
            List<String> used = StateJson.statements(row.text("used"));
            return new StagedSchema(row.text("definition"), fields, used, row.find("day", LocalDate.class));
        });
    }

    /** The flat views and marts by name, whether or not they are still there. */
    public Map<String, Derived> derived(Set<String> relations) {
        return rows(DERIVED).byKey(relations, row -> {
            Derived.Kind kind = Derived.Kind.valueOf(row.text("kind"));
            List<String> columns = StateJson.statements(row.text("columns"));
            return new Derived(
                    row.text("name"), kind, row.text("definition"), row.text("shape"), columns, row.number("rows"));
        });
    }

    /** Those of the last run that has any. */
    public Verdicts latestVerdicts(Set<String> relations) {
        Sql last = Sql.of("(select max(v.run) from {} v)", VERDICTS.table());
        return verdictsSince(relations, last).values().stream().findFirst().orElse(Verdicts.NONE);
    }

    /** By run. A warehouse of an earlier format has none. */
    public NavigableMap<Long, Verdicts> verdictsSince(Set<String> relations, Sql first) {
        NavigableMap<Long, Verdicts> runs = new TreeMap<>();
        if (relations.contains(VERDICTS.name())) {
            rows(VERDICTS)
                    .where(Sql.of("run >= {}", first))
                    .forEach(row -> runs.put(row.number("run"), StateJson.verdicts(row.text("verdicts"))));
        }
        return runs;
    }

    /** Records a table as loadstar's own. */
    public void save(Table shape, Optional<Published> published) {
        String json = published.map(StateJson::write).orElse(null);
        rows(TABLES).replace(shape.name(), StateJson.write(shape), json);
    }

    public void forget(String table) {
        rows(TABLES).delete("name", table);
    }

    public void save(Derived derived) {
        String kind = derived.kind().name();
        String columns = StateJson.writeStatements(derived.columns());
        rows(DERIVED).replace(derived.name(), kind, derived.definition(), derived.shape(), columns, derived.rows());
    }

    void save(Replacement replacement) {
        replacement.after().ifPresentOrElse(this::save, () -> rows(DERIVED).delete("name", replacement.name()));
    }

    public void save(long run, Verdicts verdicts) {
        rows(VERDICTS).insert(run, StateJson.write(verdicts));
    }

    private ControlRows rows(ControlTable table) {
        return new ControlRows(session, table);
    }
}
