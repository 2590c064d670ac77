package dev.loadstar.internal.metric.role;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The last role of a path, and the table that it leads to.
 *
 * @param key the column that holds that table's key: in the table before it, or in the bridge
 */
public record RoleStep(String from, String path, Table.ForeignKey key, Table table, Optional<Crossing> crossing) {
    /**
     * A step over a bridge, which can lead to several members.
     *
     * @param near the dimension before it, whose key is the bridge's {@code column}
     * @param hasOnlyCurrent whether that dimension has versions, of which the bridge names only the current one
     */
    public record Crossing(Table bridge, Table near, String column, boolean hasOnlyCurrent) {}

    /** A column that holds its key. */
    public Reference pointer() {
        return crossing.isPresent() ? surrogate() : new Reference(from, key.column(), Type.INTEGER);
    }

    /** The key as its own table has it. */
    public Reference surrogate() {
        return new Reference(path, key.key(), Type.INTEGER);
    }

    public Reference column(String name) {
        return new Reference(path, name, table.column(name).type());
    }

    public Expression isKnown() {
        return isKnown(pointer());
    }

    public static Expression isKnown(Reference key) {
        return new Expression.Call(Operator.NOT_EQUAL, List.of(key, Logic.number(Table.UNKNOWN_KEY)), Type.BOOLEAN);
    }

    /** When a version starts, if the dimension has history. */
    public Optional<Reference> version() {
        return Optional.of(new Reference(path, Table.VALID_FROM.name(), Table.VALID_FROM.type()))
                .filter(start -> hasVersions(table));
    }

    static boolean hasVersions(Table dimension) {
        return !dimension.uniqueKey().equals(dimension.naturalKey());
    }

    /** What tells one member from another, whatever their versions. */
    public List<Reference> member() {
        return version().isEmpty() ? List.of(pointer()) : Lists.map(table.naturalKey(), this::column);
    }

    /** Whether a column is its own, or is reached through it. */
    public boolean leadsTo(Reference column) {
        return column.equals(pointer()) || (column.relation() + ".").startsWith(path + ".");
    }

    /** The same value over its own table, without the one before it. */
    public Expression within(Expression value) {
        return Rels.substitute(value, Map.of(pointer(), surrogate()));
    }
}
