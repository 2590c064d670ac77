package dev.loadstar.internal.stage.scan;

import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.Unit;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * One source as it is now.
 *
 * @param source empty for a query or a table, which the warehouse reads
 * @param retained staged batches that stay, though they are not among the units
 * @param fields by unit, and by the label of a retained batch, its columns
 * @param mappings by unit, how it fills the staged columns; known once the model is resolved
 */
public record ScannedSource(
        SourceSpec spec,
        Optional<Source> source,
        List<Unit> units,
        List<StagedBatch> retained,
        Map<String, List<Field>> fields,
        ReaderOptions reading,
        Map<String, Mapped> mappings,
        Delivery delivery) {
    /** Units that have the same fields share one. */
    public record Mapped(List<Mapping> columns, ReadFingerprint imprint) {}

    ScannedSource with(Map<String, List<Mapping>> resolved) {
        IdentityHashMap<List<Mapping>, Mapped> shared = new IdentityHashMap<>();
        Map<String, Mapped> mapped = new LinkedHashMap<>();
        resolved.forEach((unit, columns) -> mapped.put(
                unit, shared.computeIfAbsent(columns, any -> new Mapped(columns, ReadFingerprint.of(columns)))));
        return new ScannedSource(spec, source, units, retained, fields, reading, mapped, delivery);
    }

    /** The one unit of a query or a table, whose content is known only when its turn to be staged has come. */
    public ScannedSource withContent(String content) {
        return new ScannedSource(
                spec,
                source,
                List.of(new Unit(spec.origin().shown(), content, content)),
                retained,
                fields,
                reading,
                mappings,
                delivery);
    }

    public List<Mapping> mappingOf(String unit) {
        return Objects.requireNonNull(mappings.get(unit)).columns();
    }

    public ReadFingerprint imprintOf(String unit) {
        return Objects.requireNonNull(mappings.get(unit)).imprint();
    }

    public List<Field> fieldsOf(String unit) {
        return Objects.requireNonNull(fields.get(unit));
    }

    /** What a batch that is read now records. */
    public String reader() {
        return reading.text();
    }
}
