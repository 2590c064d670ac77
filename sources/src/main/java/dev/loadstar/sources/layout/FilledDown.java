package dev.loadstar.sources.layout;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.sources.table.TypedCell;
import dev.loadstar.sources.table.TypedRecords;
import dev.loadstar.spi.source.Field;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Repeats the last value of some columns in the empty cells below it. */
final class FilledDown extends Reshaped {
    private final Set<Integer> columns;

    FilledDown(RawTable table, Set<Integer> columns) {
        super(table);
        this.columns = columns;
    }

    @Override
    public Records records(Set<Integer> wanted) {
        List<Field> fields = fields();
        List<Integer> filled = Lists.filter(columns, wanted::contains);
        Records records = table.records(wanted);
        return new TypedRecords() {
            private final Map<Integer, TypedCell> above = new HashMap<>();

            /** The columns whose last value may be in a malformed row. An older one would put rows in the wrong group. */
            private final Set<Integer> unknown = new HashSet<>();

            @Override
            protected @Nullable TypedCell @Nullable [] nextCells() {
                @Nullable TypedCell[] cells = nextOf(records);
                if (cells == null) {
                    return null;
                }
                problem = records.problem();
                if (cells.length != fields.size()) {
                    unknown.addAll(filled);
                    return cells;
                }
                for (int field : filled) {
                    TypedCell cell = cells[field];
                    if (cell != null && !Padding.isBlank(cell.text())) {
                        above.put(field, cell);
                        if (records.problem() == null) {
                            unknown.remove(field);
                        } else {
                            unknown.add(field);
                        }
                    } else if (unknown.contains(field)) {
                        problem = "column " + Values.show(fields.get(field).name())
                                + ": `fill_down` would take its value from a malformed row";
                    } else if (above.containsKey(field)) {
                        cells[field] = above.get(field);
                    }
                }
                return cells;
            }

            @Override
            public void close() {
                records.close();
            }
        };
    }
}
