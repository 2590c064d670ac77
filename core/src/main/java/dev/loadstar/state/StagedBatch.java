package dev.loadstar.state;

import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Unit;
import java.util.List;

/**
 * One unit's rows in staging. It commits with them.
 *
 * @param id never used for other rows while a published table still names it
 * @param ordinal the unit's place in source order, from 1
 * @param reader the fingerprint of the options under which {@code fields} were found
 * @param mapping the fingerprint of how the fields became the staged columns
 */
public record StagedBatch(
        long id,
        Unit unit,
        long ordinal,
        String reader,
        String mapping,
        List<Field> fields,
        long rows,
        long rejected) {}
