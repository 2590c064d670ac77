package dev.loadstar.star;

import dev.loadstar.expression.Expression;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * A source and its staging table.
 *
 * @param origin the fingerprint of where its rows are
 * @param mappings by unit, how it fills the table's columns
 * @param key the claimed primary key, if any
 */
public record Staging(
        String name,
        String origin,
        Table table,
        Map<String, List<Mapping>> mappings,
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

    public List<Mapping> mappingOf(Unit unit) {
        return Objects.requireNonNull(mappings.get(unit.name()));
    }

    @Override
    public List<Column> columns() {
        return dataColumns(table);
    }
}
