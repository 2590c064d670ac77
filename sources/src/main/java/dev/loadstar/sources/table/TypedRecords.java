package dev.loadstar.sources.table;

import dev.loadstar.type.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The records of a format whose cells each have a type. */
public abstract class TypedRecords implements Records {
    /** What {@link #problem()} gives. {@link #nextCells} sets it for each row. */
    protected @Nullable String problem;

    private @Nullable TypedCell @Nullable [] row;

    /** The next row, or null after the last. */
    protected abstract @Nullable TypedCell @Nullable [] nextCells();

    @Override
    public final @Nullable String @Nullable [] next() {
        row = nextCells();
        if (row == null) {
            return null;
        }
        @Nullable String[] texts = new String[row.length];
        for (int i = 0; i < texts.length; i++) {
            TypedCell cell = row[i];
            texts[i] = cell == null ? null : cell.text();
        }
        return texts;
    }

    @Override
    public final @Nullable String problem() {
        return problem;
    }

    @Override
    public final @Nullable String value(int field, Type type) {
        TypedCell cell = Objects.requireNonNull(row)[field];
        return cell == null ? null : cell.valueAs(type);
    }

    @Override
    public final @Nullable TypedCell typed(int field) {
        return Objects.requireNonNull(row)[field];
    }
}
