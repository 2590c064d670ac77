package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.model.DimensionModel.Listed;
import dev.loadstar.internal.model.RoleModel;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a dimension's {@code rows}, and types each column by its values. */
final class ListedRows {
    // A leading zero marks a code, which would lose it as a number.
    private static final Pattern NUMBER = Pattern.compile("[+-]?((0|[1-9]\\d*)(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d+)?");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
    private static final Pattern TIMESTAMP = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T][\\d:.]+");

    /** Wide enough that a new row seldom changes the column's type, and exact on every backend. */
    private static final int USUAL_PRECISION = 15;

    private record Cell(@Nullable String text, Type type) {}

    private ListedRows() {}

    static Listed read(Item rows, int width, List<RoleModel> roles, boolean refusesDisagreement) {
        Listed unreadable = new Listed(List.of(), List.of(), roles, refusesDisagreement);
        List<Item> written = rows.items();
        if (written.isEmpty()) {
            rows.mistake("`rows` needs at least one row.");
            return unreadable;
        }
        if (width > 1 && written.stream().allMatch(row -> row.node() instanceof YamlNode.Scalar)) {
            written = List.of(rows);
        }
        List<List<Cell>> cells = new ArrayList<>();
        for (Item row : written) {
            List<Item> values = row.isNull() ? List.of(row) : row.items();
            if (values.size() == width) {
                cells.add(Lists.map(values, ListedRows::cell));
            } else if (width > 0) {
                row.mistake("this row has " + Counts.of(values.size(), "value") + " for " + Counts.of(width, "column")
                        + ". Put quotes around a value that holds a comma.");
            }
        }
        if (cells.size() < written.size()) {
            return unreadable;
        }
        List<Type> types = Lists.generate(width, column -> type(cells, column));
        return new Listed(types, Lists.map(cells, row -> values(row, types)), roles, refusesDisagreement);
    }

    private static Cell cell(Item item) {
        String text = item.isNull() ? null : item.text().orElse(null);
        if (text != null && text.indexOf(0) >= 0) {
            item.mistake("text cannot hold the NUL character.");
        }
        return new Cell(text, text != null && item.isPlain() ? typeOf(text) : Type.TEXT);
    }

    private static Type typeOf(String text) {
        if (Item.truth(text).isPresent()) {
            return Type.BOOLEAN;
        }
        if (DATE.matcher(text).matches()) {
            return Type.DATE;
        }
        if (TIMESTAMP.matcher(text).matches()) {
            return Type.TIMESTAMP;
        }
        if (text.length() > Type.MAX_PRECISION || !NUMBER.matcher(text).matches()) {
            return Type.TEXT;
        }
        if (text.contains("e") || text.contains("E")) {
            return Type.DOUBLE;
        }
        if (!text.contains(".")) {
            return Type.INTEGER;
        }
        BigDecimal number = new BigDecimal(text);
        return Type.decimal(Math.max(USUAL_PRECISION, Math.max(number.precision(), number.scale())), number.scale());
    }

    /** The type that holds all of a column's values; where they are of mixed kinds, each is the text as written. */
    private static Type type(List<List<Cell>> rows, int column) {
        List<Cell> cells = rows.stream()
                .map(row -> row.get(column))
                .filter(cell -> cell.text() != null)
                .toList();
        Type type = cells.stream()
                .map(Cell::type)
                .reduce((left, right) -> left.widen(right).orElse(Type.TEXT))
                .orElse(Type.TEXT);
        return cells.stream().allMatch(cell -> value(cell, type) != null) ? type : Type.TEXT;
    }

    private static List<@Nullable Object> values(List<Cell> row, List<Type> types) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < row.size(); i++) {
            values.add(value(row.get(i), types.get(i)));
        }
        return values;
    }

    private static @Nullable Object value(Cell cell, Type type) {
        String text = cell.text();
        return text == null || type.equals(Type.TEXT)
                ? text
                : StrictText.parse(text, type).orElse(null);
    }
}
