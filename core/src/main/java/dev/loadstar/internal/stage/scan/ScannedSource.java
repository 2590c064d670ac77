package dev.loadstar.internal.stage.scan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.model.SourceModel;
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
import java.util.Set;
import java.util.stream.Collectors;

/**
 * One source as it is now.
 *
 * @param source empty for a query or a table, which the warehouse reads
 * @param retained staged batches that stay, though they are not among the units
 * @param fields the columns of each unit, and of each retained batch under its {@linkplain Retention#label label}
 * @param mappings how each of those fills the staged columns; known once the model is resolved
 */
public record ScannedSource(
        SourceModel model,
        Optional<Source> source,
        List<Unit> units,
        List<StagedBatch> retained,
        Map<String, List<Field>> fields,
        ReaderOptions reading,
        Map<String, Mapped> mappings,
        SourceChanges changes) {
    /** How a unit's fields fill the staged columns. Units with equal fields share an instance. */
    public record Mapped(List<Mapping> columns, ReadFingerprint fingerprint) {}

    ScannedSource with(Map<String, List<Mapping>> resolved) {
        IdentityHashMap<List<Mapping>, Mapped> shared = new IdentityHashMap<>();
        Map<String, Mapped> mapped = new LinkedHashMap<>();
        resolved.forEach((unit, columns) -> mapped.put(
                unit, shared.computeIfAbsent(columns, any -> new Mapped(columns, ReadFingerprint.of(columns)))));
        return new ScannedSource(model, source, units, retained, fields, reading, mapped, changes);
    }

    /** Sets the one unit of a query or a table, whose content is known only when its turn to be staged has come. */
    public ScannedSource withContent(String content) {
        List<Unit> only = List.of(new Unit(spec().origin().shown(), content, content));
        return new ScannedSource(model, source, only, retained, fields, reading, mappings, changes);
    }

    public SourceSpec spec() {
        return model.spec().orElseThrow();
    }

    public String name() {
        return model.name().text();
    }

    public Set<String> unitNames() {
        return units.stream().map(Unit::name).collect(Collectors.toSet());
    }

    public List<Mapping> mappingOf(String unit) {
        return Objects.requireNonNull(mappings.get(unit)).columns();
    }

    public List<Mapping> allMappings() {
        return Lists.flatMap(mappings.values(), mapped -> mapped.columns());
    }

    public ReadFingerprint fingerprintOf(String unit) {
        return Objects.requireNonNull(mappings.get(unit)).fingerprint();
    }

    public List<Field> fieldsOf(String unit) {
        return Objects.requireNonNull(fields.get(unit));
    }

    /** The {@link StagedBatch#reader} of a batch that is read now. */
    public String reader() {
        return reading.text();
    }
}
