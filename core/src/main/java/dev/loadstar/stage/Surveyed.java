package dev.loadstar.stage;

import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.Unit;
import java.util.List;
import java.util.Map;

/**
 * One source as it is now.
 *
 * @param fields by unit, its columns
 * @param reader the fingerprint of the options that it is read with
 */
record Surveyed(SourceSpec spec, Source source, List<Unit> units, Map<String, List<Field>> fields, String reader) {}
