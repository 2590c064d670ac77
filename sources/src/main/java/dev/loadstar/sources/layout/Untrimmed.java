package dev.loadstar.sources.layout;

import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.sources.table.TypedCell;
import dev.loadstar.sources.table.TypedRecords;
import java.text.Normalizer;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps the spaces around text. An empty cell is still NULL, and text is still in Unicode's composed form. */
final class Untrimmed extends Reshaped {
    Untrimmed(RawTable table) {
        super(table);
    }

    @Override
    public boolean isPlainText() {
        return false;
    }

    @Override
    public Records records(Set<Integer> wanted) {
        Records records = table.records(wanted);
        return new TypedRecords() {
            @Override
            protected @Nullable TypedCell @Nullable [] nextCells() {
                @Nullable TypedCell[] cells = nextOf(records);
                for (int field = 0; cells != null && field < cells.length; field++) {
                    TypedCell cell = cells[field];
                    if (cell != null && cell.kind() == TypedCell.Kind.TEXT) {
                        cells[field] = cell.value().isEmpty()
                                ? null
                                : TypedCell.text(Normalizer.normalize(cell.value(), Normalizer.Form.NFC));
                    }
                }
                problem = records.problem();
                return cells;
            }

            @Override
            public Optional<String> place() {
                return records.place();
            }

            @Override
            public void close() {
                records.close();
            }
        };
    }
}
