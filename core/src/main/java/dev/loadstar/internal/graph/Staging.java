package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Optional;

/**
 * A source or a transform, and its staging table.
 *
 * @param origin the fingerprint of where its rows are
 * @param key the claimed primary key, if any
 * @param inputs the sources that its query reads, if it has one
 */
public record Staging(
        String name,
        String origin,
        IncrementalMode mode,
        Optional<Watermark> watermark,
        Table table,
        List<Expression.Reference> key,
        boolean mayShrink,
        List<String> inputs,
        Optional<Transform> transform,
        List<Check> checks)
        implements Input, Node {
    @Override
    public List<Edge> edges() {
        return Edge.reading(Lists.map(inputs, TableNames::staging));
    }

    /** How a message about it begins. */
    public String subject() {
        return (transform.isPresent() ? "Transform '" : "Source '") + name + "'";
    }

    /** A table's columns without the bookkeeping ones. */
    public static List<Column> dataColumns(Table table) {
        return Lists.filter(table.columns(), column -> !column.name().startsWith("_"));
    }

    /** All that a read fills: the source's columns, and the offsets of its timestamps. */
    public List<Column> values() {
        return Lists.filter(
                table.columns(), column -> !column.name().startsWith("_") || Offsets.isColumn(column.name()));
    }

    /** The hidden columns that tell apart two instants in its key. */
    public List<Column> keyOffsets() {
        return key.stream()
                .map(part -> Offsets.columnOf(part.column()))
                .filter(table.columns()::contains)
                .toList();
    }

    @Override
    public List<Column> columns() {
        return dataColumns(table);
    }
}
