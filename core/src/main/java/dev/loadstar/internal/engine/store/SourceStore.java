package dev.loadstar.internal.engine.store;

import static dev.loadstar.internal.state.ControlTable.BATCHES;
import static dev.loadstar.internal.state.ControlTable.CONVENTIONS;
import static dev.loadstar.internal.state.ControlTable.PROVENANCE;
import static dev.loadstar.internal.state.ControlTable.SOURCES;
import static dev.loadstar.internal.state.ControlTable.STAGED_SCHEMAS;
import static dev.loadstar.internal.state.ControlTable.WATERMARKS;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.fingerprint.StoredNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.Provenance;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.StagedSchema;
import dev.loadstar.internal.state.StagedSource;
import dev.loadstar.internal.state.StateJson;
import dev.loadstar.spi.source.Convention;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps what is recorded about one source in the open transaction, so that it commits with the staged rows. */
public record SourceStore(Session session, String source) {
    /** Writes only what differs. */
    public void saveBatches(List<StagedBatch> before, List<StagedBatch> after) {
        rows(BATCHES).deleteAll("batch", Lists.map(notIn(before, after), StagedBatch::id));
        // Most batches of a source have the same fields, which are written out once.
        Map<List<Field>, String> fields = new HashMap<>();
        rows(BATCHES)
                .insertAll(Lists.map(
                        notIn(after, before),
                        batch -> row(batch, fields.computeIfAbsent(batch.fields(), StateJson::writeFields))));
    }

    /** Looks them up by id, since hashing a batch would go through all of its fields. */
    private static List<StagedBatch> notIn(List<StagedBatch> batches, List<StagedBatch> others) {
        Map<Long, StagedBatch> byId = others.stream().collect(Collectors.toMap(StagedBatch::id, batch -> batch));
        return Lists.filter(batches, batch -> !batch.equals(byId.get(batch.id())));
    }

    private @Nullable Object[] row(StagedBatch batch, String fields) {
        Unit unit = batch.unit();
        return new @Nullable Object[] {
            batch.id(),
            source,
            unit.name(),
            unit.stamp(),
            unit.content(),
            batch.ordinal(),
            batch.reader(),
            batch.mapping(),
            fields,
            batch.rows(),
            batch.rejected(),
            batch.asOf().orElse(null)
        };
    }

    /** Forgets all but the source's row in {@code loadstar_sources}, which keeps its batch ids from being used again. */
    public void forget() {
        Stream.of(BATCHES, STAGED_SCHEMAS, PROVENANCE, CONVENTIONS, WATERMARKS)
                .forEach(table -> rows(table).delete("source", source));
    }

    public void save(StagedSource before, StagedSource after) {
        Object number = after.mark().filter(Long.class::isInstance).orElse(null);
        Object time = after.mark().filter(LocalDateTime.class::isInstance).orElse(null);
        String mode = StoredNames.of(after.mode());
        rows(SOURCES).replace(source, mode, after.highestBatch(), after.key(), after.reading(), number);
        if (before.mode() == IncrementalMode.WATERMARK) {
            rows(WATERMARKS).delete("source", source);
        }
        if (after.mode() == IncrementalMode.WATERMARK) {
            rows(WATERMARKS).insert(source, time);
        }
    }

    public void save(Provenance provenance) {
        rows(PROVENANCE).replace(source, StateJson.write(provenance));
    }

    public void save(StagedSchema schema) {
        String fields = StateJson.writeFieldsByUnit(schema.fields());
        String used = StateJson.writeStatements(schema.used());
        rows(STAGED_SCHEMAS)
                .replace(source, schema.definition(), fields, used, schema.day().orElse(null));
    }

    public void forgetSchema() {
        rows(STAGED_SCHEMAS).delete("source", source);
    }

    /** How each staged unit's dates and decimals were read, by the unit's content and then by column. */
    public Map<String, Map<String, Convention.Use>> conventions() {
        Map<String, Map<String, Convention.Use>> all = new HashMap<>();
        for (ControlRows.Entry row :
                rows(CONVENTIONS).where(Sql.of("source = {}", session.literal(source, Type.TEXT)))) {
            Map<String, Convention.Use> uses = new HashMap<>();
            Json.readObject(row.text("columns")).forEach((column, stored) -> uses.put(column, use((List<?>) stored)));
            all.put(row.text("unit").substring(key("").length()), uses);
        }
        return all;
    }

    private static Convention.Use use(List<?> stored) {
        return new Convention.Use(
                StoredNames.parse((String) stored.get(0), Convention.values(), StoredNames::of),
                (Boolean) stored.get(1),
                stored.stream().skip(2).map(String.class::cast).findFirst());
    }

    /** Writes only what differs. */
    public void saveConventions(
            Map<String, Map<String, Convention.Use>> before, Map<String, Map<String, Convention.Use>> after) {
        rows(CONVENTIONS).deleteAll("unit", Lists.map(differing(before, after), unit -> key(unit.getKey())));
        rows(CONVENTIONS).insertAll(Lists.map(differing(after, before), unit ->
                new Object[] {key(unit.getKey()), source, written(unit.getValue())}));
    }

    private static <T> List<Map.Entry<String, T>> differing(Map<String, T> units, Map<String, T> others) {
        return Lists.filter(units.entrySet(), unit -> !unit.getValue().equals(others.get(unit.getKey())));
    }

    private static String written(Map<String, Convention.Use> uses) {
        Map<String, Object> columns = new TreeMap<>();
        uses.forEach((column, use) -> columns.put(
                column,
                Lists.<Object>concat(
                        List.of(StoredNames.of(use.convention()), use.proved()),
                        List.copyOf(use.currency().stream().toList()))));
        return Json.write(columns);
    }

    private String key(String content) {
        return source + " " + content;
    }

    private ControlRows rows(ControlTable table) {
        return new ControlRows(session, table);
    }
}
