package dev.loadstar.internal.state;

import dev.loadstar.spi.source.Field;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a source was when it was last staged: enough to resolve the model without it. It commits with the rows.
 *
 * @param definition the fingerprint of all that the model said about how to stage it
 * @param fields each distinct list of columns, under the name of the first unit that had it
 * @param used the staged columns that the model used then
 * @param day for snapshots, the day that it was staged as
 */
public record StagedSchema(
        String definition, Map<String, List<Field>> fields, List<String> used, Optional<LocalDate> day) {}
