package dev.loadstar.star;

import dev.loadstar.expression.Expression;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Optional;

/**
 * A source and its staging table.
 *
 * @param origin the fingerprint of where its rows are
 * @param key the claimed primary key, if any
 */
public record Staging(
        String name,
        String origin,
        Growth growth,
        Optional<Watermark> watermark,
        Table table,
        List<Expression.Reference> key,
        boolean mayShrink,
        List<Check> checks)
        implements Input {
    private static final String PREFIX = "stg_";

    public static String tableOf(String source) {
        return PREFIX + source;
    }

    public static String sourceOf(Table staged) {
        return staged.name().substring(PREFIX.length());
    }

    /** A table's columns without the bookkeeping ones. */
    public static List<Column> dataColumns(Table table) {
        return table.columns().stream()
                .filter(column -> !column.name().startsWith("_"))
                .toList();
    }

    @Override
    public List<Column> columns() {
        return dataColumns(table);
    }
}
