package dev.loadstar.internal.query.write;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.sql.Sql;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The FROM and WHERE of one query, as far as they are written.
 *
 * @param values each column of the tree, as an expression over the aliases in the FROM
 * @param tables how many tables an engine may end up joining here
 * @param guards empty once an engine could test a new condition on rows that these do not describe; otherwise all that the
 *     first table's rows have met
 */
record Block(
        Sql from,
        List<Sql> where,
        Map<Reference, Expression> values,
        int tables,
        Optional<Guards> guards,
        boolean isJoin) {
    /** An engine copies a column's expression to each place that uses it, so beyond this much it is computed first. */
    private static final int MOST_COPIED = 200;

    private static final int DEEPEST_COPY = 24;

    record Guards(String alias, List<Expression> conditions) {}

    /** One item of a FROM. */
    static Block of(Sql item, String alias, Map<Reference, String> names, int tables) {
        Map<Reference, Expression> values =
                Maps.of(names.keySet(), column -> new Reference(alias, Maps.get(names, column), column.type()));
        return new Block(Sql.of("{} {}", item, Sql.name(alias)), List.of(), values, tables, Optional.empty(), false);
    }

    /** For an item whose rows are all there before any condition is tested. */
    Block settled(String alias) {
        return new Block(from, where, values, tables, Optional.of(new Guards(alias, List.of())), isJoin);
    }

    Expression resolve(Expression expression) {
        return Expressions.replaceColumns(expression, column -> Maps.get(values, column));
    }

    Block adding(Map<Reference, Expression> computed) {
        return new Block(
                from, where, Maps.concat(values, Maps.mapValues(computed, this::resolve)), tables, guards, isJoin);
    }

    /** With other names for its columns, and no others. */
    Block renamed(Map<Reference, Reference> columns) {
        return new Block(from, where, Maps.mapValues(columns, this::resolve), tables, guards, isJoin);
    }

    /** Takes the conditions that the SQL tests, if they are expressions. */
    Block where(List<Sql> more, Optional<List<Expression>> conditions) {
        Optional<Guards> met = guards.flatMap(before ->
                conditions.map(added -> new Guards(before.alias(), Lists.concat(before.conditions(), added))));
        return new Block(from, Lists.concat(where, more), values, tables, met, isJoin);
    }

    /** Whether it is one item whose columns are used as they are. */
    boolean isBare() {
        return !isJoin && where.isEmpty() && values.values().stream().allMatch(Reference.class::isInstance);
    }

    /** Whether resolved conditions can be kept from the rows that they could fail on by testing the earlier ones with them. */
    boolean canGuard(List<Expression> conditions) {
        return guards.filter(first -> Rels.used(conditions).stream()
                        .allMatch(column -> column.relation().equals(first.alias())))
                .isPresent();
    }

    /** Whether resolving these would make them too large. */
    boolean swells(Collection<? extends Expression> expressions) {
        return expressions.stream()
                .filter(expression -> !(expression instanceof Reference))
                .anyMatch(expression -> copied(expression) > MOST_COPIED
                        || (copied(expression) > 0 && depth(inlined(expression)) > DEEPEST_COPY));
    }

    private Expression inlined(Expression expression) {
        return Rels.substitute(expression, values);
    }

    private long copied(Expression expression) {
        return expression instanceof Reference column
                ? size(values.getOrDefault(column, column)) - 1
                : Expressions.children(expression).stream()
                        .mapToLong(this::copied)
                        .sum();
    }

    private static long size(Expression expression) {
        return 1
                + Expressions.children(expression).stream()
                        .mapToLong(Block::size)
                        .sum();
    }

    private static int depth(Expression expression) {
        return Expressions.children(expression).stream()
                .mapToInt(child -> depth(child) + 1)
                .max()
                .orElse(0);
    }

    Sql select(List<Sql> columns) {
        return Sql.of("select {columns}\nfrom {from}{where}")
                .with("columns", columns.isEmpty() ? Sql.raw("1 as _one") : Sql.join(",\n       ", columns))
                .with("from", from)
                .with("where", where.isEmpty() ? Sql.EMPTY : Sql.of("\nwhere {}", all(where)));
    }

    static Sql all(List<Sql> conditions) {
        return conditions.size() > 8 ? Sql.balanced("and", conditions) : Sql.join(" and ", conditions);
    }
}
