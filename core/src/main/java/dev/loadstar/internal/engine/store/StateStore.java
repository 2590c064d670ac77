package dev.loadstar.internal.engine.store;

import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.fingerprint.StoredNames;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.Provenance;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.StagedSchema;
import dev.loadstar.internal.state.StagedSource;
import dev.loadstar.internal.state.State;
import dev.loadstar.internal.state.StateJson;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.sql.Table;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads and writes the state in the session's open transaction, so that it commits with what it describes. */
public record StateStore(Session session) {
    public State read() {
        Map<String, Table> shapes = new LinkedHashMap<>();
        Map<String, Published> published = new LinkedHashMap<>();
        for (Row row : ControlTable.TABLES.read(session, "name")) {
            shapes.put(row.text(0), StateJson.table(row.text(0), row.text(1)));
            if (row.values().get(2) != null) {
                published.put(row.text(0), StateJson.published(row.text(2)));
            }
        }
        Map<String, List<StagedBatch>> batches = new LinkedHashMap<>();
        // Most batches of a source have the same fields.
        Map<String, List<Field>> fields = new HashMap<>();
        for (Row row : ControlTable.BATCHES.read(session, "ordinal")) {
            Unit unit = new Unit(row.text(2), row.text(3), row.text(4));
            batches.computeIfAbsent(row.text(1), source -> new ArrayList<>())
                    .add(new StagedBatch(
                            row.number(0),
                            unit,
                            row.number(5),
                            row.text(6),
                            row.text(7),
                            fields.computeIfAbsent(row.text(8), StateJson::fields),
                            row.number(9),
                            row.number(10),
                            Optional.ofNullable((LocalDate) row.values().get(11))));
        }
        Set<String> relations = session.relations();
        return new State(shapes, published, batches, relations, sources(), Provenance.readAll(session, relations));
    }

    /** Records a table as loadstar's own. */
    public void save(Table shape, Optional<Published> published) {
        forget(shape.name());
        ControlTable.TABLES.insert(
                session,
                shape.name(),
                StateJson.write(shape),
                published.map(StateJson::write).orElse(null));
    }

    public void forget(String table) {
        ControlTable.TABLES.delete(session, "name", table);
    }

    public void addBatch(String source, StagedBatch batch) {
        Unit unit = batch.unit();
        ControlTable.BATCHES.insert(
                session,
                batch.id(),
                source,
                unit.name(),
                unit.stamp(),
                unit.content(),
                batch.ordinal(),
                batch.reader(),
                batch.mapping(),
                StateJson.writeFields(batch.fields()),
                batch.rows(),
                batch.rejected(),
                batch.asOf().orElse(null));
    }

    /** How each source that there ever was has been staged. */
    public Map<String, StagedSource> sources() {
        Map<String, Optional<Object>> times = new HashMap<>();
        ControlTable.WATERMARKS
                .read(session, "source")
                .forEach(row ->
                        times.put(row.text(0), Optional.ofNullable(row.values().get(1))));
        Map<String, StagedSource> sources = new LinkedHashMap<>();
        for (Row row : ControlTable.SOURCES.read(session, "source")) {
            Optional<Object> mark = Optional.<Object>ofNullable(row.values().get(5))
                    .or(() -> times.getOrDefault(row.text(0), Optional.empty()));
            sources.put(
                    row.text(0),
                    new StagedSource(
                            StoredNames.parse(row.text(1), IncrementalMode.values(), StoredNames::of),
                            row.number(2),
                            row.text(3),
                            row.text(4),
                            mark));
        }
        return sources;
    }

    public void saveSource(String name, StagedSource before, StagedSource source) {
        ControlTable.SOURCES.delete(session, "source", name);
        ControlTable.SOURCES.insert(
                session,
                name,
                StoredNames.of(source.growth()),
                source.highestBatch(),
                source.key(),
                source.reading(),
                source.mark().filter(Long.class::isInstance).orElse(null));
        if (before.growth() == IncrementalMode.WATERMARK) {
            ControlTable.WATERMARKS.delete(session, "source", name);
        }
        if (source.growth() == IncrementalMode.WATERMARK) {
            ControlTable.WATERMARKS.insert(
                    session,
                    name,
                    source.mark().filter(LocalDateTime.class::isInstance).orElse(null));
        }
    }

    public void forgetBatch(long id) {
        ControlTable.BATCHES.delete(session, "batch", id);
    }

    public void forgetBatches(String source) {
        ControlTable.BATCHES.delete(session, "source", source);
        StagedSchema.forget(session, source);
        Provenance.forget(session, source);
        ControlTable.CONVENTIONS.delete(session, "source", source);
        ControlTable.WATERMARKS.delete(session, "source", source);
    }
}
