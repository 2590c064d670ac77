package dev.loadstar.internal.state;

import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Unit;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/**
 * One unit's rows in staging. It commits with them.
 *
 * @param id never reused: it changes whenever the rows or the unit's name do
 * @param ordinal the unit's place in source order, from 1
 * @param reader the fingerprint of the options under which {@code fields} were found
 * @param mapping how the fields became the staged columns
 * @param asOf for a snapshot, the day that it is a copy of
 */
public record StagedBatch(
        long id,
        Unit unit,
        long ordinal,
        String reader,
        String mapping,
        List<Field> fields,
        long rows,
        long rejected,
        Optional<LocalDate> asOf) {
    public static long totalRows(List<StagedBatch> batches) {
        return batches.stream().mapToLong(StagedBatch::rows).sum();
    }

    /** Its unit's name. */
    public String name() {
        return unit.name();
    }

    /** The fingerprint of its unit's content. */
    public String content() {
        return unit.content();
    }

    /** The batch after some of its rows were removed. It needs a new id, since loads know a batch by its id. */
    public StagedBatch as(long newId, long left) {
        return new StagedBatch(newId, unit, ordinal, reader, mapping, fields, left, rejected, asOf);
    }
}
