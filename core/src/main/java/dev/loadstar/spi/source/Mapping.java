package dev.loadstar.spi.source;

import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.Optional;

/**
 * How one staged column is filled from one unit.
 *
 * @param field the position in {@link Source#describe}, from 0; empty if the unit lacks the column, which is then NULL
 * @param used whether the model names the column anywhere
 * @param convention what the source's other units show, for cells that can be read in two ways
 */
public record Mapping(
        Column column, Optional<Integer> field, CellFormat cells, boolean used, Optional<Convention> convention) {
    public Mapping(Column column, Optional<Integer> field, Optional<String> format) {
        this(column, field, CellFormat.of(format), true, Optional.empty());
    }

    /** The {@code java.time} pattern that the model gives for it. */
    public Optional<String> format() {
        return cells.pattern();
    }

    /** Whether it takes the {@linkplain Offsets offsets} of a field that another mapping reads as timestamps. */
    public boolean isOffset() {
        return Offsets.isColumn(column.name());
    }

    /** What the field's cells are read as. */
    public Type cellType() {
        return isOffset() ? Type.TIMESTAMP : column.type();
    }

    public Mapping withColumn(Column other) {
        return new Mapping(other, field, cells, used, convention);
    }

    public Mapping withField(Optional<Integer> other) {
        return new Mapping(column, other, cells, used, convention);
    }

    public Mapping withCells(CellFormat other) {
        return new Mapping(column, field, other, used, convention);
    }

    public Mapping withConvention(Optional<Convention> other) {
        return new Mapping(column, field, cells, used, other);
    }
}
