package dev.loadstar.stage;

import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.Unit;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One source as it is now.
 *
 * @param fields by unit, its columns
 * @param reader the fingerprint of the options that it is read with
 * @param mappings by unit, how it fills the staged columns; known once the model is resolved
 */
record Surveyed(
        SourceSpec spec,
        Source source,
        List<Unit> units,
        Map<String, List<Field>> fields,
        String reader,
        Map<String, List<Mapping>> mappings) {
    Surveyed with(Map<String, List<Mapping>> resolved) {
        return new Surveyed(spec, source, units, fields, reader, resolved);
    }

    List<Mapping> mappingOf(Unit unit) {
        return Objects.requireNonNull(mappings.get(unit.name()));
    }
}
