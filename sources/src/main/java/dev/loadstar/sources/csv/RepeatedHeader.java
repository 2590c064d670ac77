package dev.loadstar.sources.csv;

import dev.loadstar.sources.table.FastPathDeclined;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Spots a repeated header in the fast read. If a staged column is typed, its name fails to parse anyway. */
final class RepeatedHeader {
    private final int[] columns;
    private final String[] names;

    private RepeatedHeader(List<FastColumn> columns, List<String> names) {
        this.columns = columns.stream().mapToInt(FastColumn::index).toArray();
        this.names = names.toArray(String[]::new);
    }

    /** Empty if the staged columns cannot tell a header from a row, so that the careful read is needed. */
    static Optional<RepeatedHeader> of(Delimited text, Map<Integer, FastColumn> staged) {
        List<FastColumn> columns = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (int cell = 0; cell < text.names().size(); cell++) {
            FastColumn column = staged.get(text.fields().get(cell));
            try {
                if (column != null
                        && column.read(text.names().get(cell)) instanceof String name
                        && column.type().equals(Type.TEXT)) {
                    columns.add(0, column);
                    names.add(0, name);
                }
            } catch (FastPathDeclined e) {
                return Optional.of(new RepeatedHeader(List.of(), List.of()));
            }
        }
        return Optional.of(new RepeatedHeader(columns, names))
                .filter(watch -> !columns.isEmpty() || text.names().isEmpty());
    }

    /** Tests the row at {@code base}. A NULL leaves a stale value, which at worst causes a careful read. */
    boolean mayBeHeader(@Nullable Object[] values, int base) {
        for (int i = 0; i < columns.length; i++) {
            if (!(values[base + columns[i]] instanceof String cell
                    && (cell.equals(names[i]) || cell.startsWith("\uFEFF")))) {
                return false;
            }
        }
        return columns.length > 0;
    }
}
