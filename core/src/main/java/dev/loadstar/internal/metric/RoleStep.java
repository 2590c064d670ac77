package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;

/** The last role of a path, and the table that it leads to. */
record RoleStep(String from, String path, Table.ForeignKey key, Table table) {
    /** The column that holds its key, in the table before it. */
    Reference pointer() {
        return new Reference(from, key.column(), Type.INTEGER);
    }

    Expression isKnown() {
        return isKnown(pointer());
    }

    static Expression isKnown(Reference key) {
        return new Expression.Call(Operator.NOT_EQUAL, List.of(key, Logic.number(Table.UNKNOWN_KEY)), Type.BOOLEAN);
    }

    /** When a version starts, if the dimension has history. */
    Optional<Reference> version() {
        return Optional.of(new Reference(path, Table.VALID_FROM.name(), Table.VALID_FROM.type()))
                .filter(start -> !table.uniqueKey().equals(table.naturalKey()));
    }

    /** What tells one member from another, whatever their versions. */
    List<Reference> member() {
        return version().isEmpty()
                ? List.of(pointer())
                : Lists.map(
                        table.naturalKey(),
                        name -> new Reference(path, name, table.column(name).type()));
    }

    /** Whether one row of its table has one value of each of these. */
    boolean determines(List<Reference> columns) {
        return columns.stream()
                .allMatch(column -> column.equals(pointer()) || (column.relation() + ".").startsWith(path + "."));
    }
}
