package dev.loadstar.internal.query.rewrite;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.query.JoinKey;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Moves each condition down to the table or the join that it is about, and puts inner joins in an order in which each table
 * has a key to those before it. So no engine is left to pair all rows of two tables, whatever its planner.
 */
final class JoinOrder {
    private JoinOrder() {}

    static Rel of(Rel rel) {
        return arrange(rel, List.of());
    }

    /** The rows of a tree that meet some conditions. */
    private static Rel arrange(Rel rel, List<Expression> conditions) {
        if (rel instanceof Rel.Filter filter) {
            return arrange(filter.input(), Lists.concat(split(filter.conditions()), conditions));
        }
        if (rel instanceof Rel.Join join && join.kind() == Rel.Join.Kind.INNER) {
            return inner(join, conditions);
        }
        List<Expression> left = new ArrayList<>(conditions);
        Rel arranged;
        if (rel instanceof Rel.Compute compute) {
            arranged = new Rel.Compute(taking(compute.input(), left), compute.values());
        } else if (rel instanceof Rel.Join join && join.kind() != Rel.Join.Kind.FULL) {
            List<Expression> on = new ArrayList<>(split(join.on()));
            arranged = new Rel.Join(join.kind(), taking(join.left(), left), taking(join.right(), on), on);
        } else {
            arranged = Rels.mapInputs(rel, JoinOrder::of);
        }
        return Rel.filter(arranged, left);
    }

    /** Arranges a tree with those of the conditions that belong in it, and removes them from the list. */
    private static Rel taking(Rel rel, List<Expression> conditions) {
        Set<Reference> columns = conditions.isEmpty() ? Set.of() : Rels.columns(rel);
        List<Expression> taken = Lists.filter(
                conditions,
                condition -> columns.containsAll(Expressions.references(condition))
                        && (!Expressions.canFailWithin(condition)
                                || joinsWithin(rel, Expressions.references(condition))));
        conditions.removeAll(taken);
        return arrange(rel, taken);
    }

    /** Whether some columns of a tree come from both sides of one of its inner joins. A condition that can fail moves down only to that. */
    private static boolean joinsWithin(Rel rel, List<Reference> columns) {
        if (!(rel instanceof Rel.Join || rel instanceof Rel.Filter || rel instanceof Rel.Compute)
                || (rel instanceof Rel.Join full && full.kind() == Rel.Join.Kind.FULL)) {
            return false;
        }
        boolean inner = rel instanceof Rel.Join join && join.kind() == Rel.Join.Kind.INNER;
        return Rels.inputs(rel).stream()
                .limit(inner ? 2 : 1)
                .filter(input -> Rels.columns(input).containsAll(columns))
                .findFirst()
                .map(input -> joinsWithin(input, columns))
                .orElse(inner);
    }

    private static Rel inner(Rel.Join top, List<Expression> above) {
        List<Rel> written = new ArrayList<>();
        List<Expression> conditions = new ArrayList<>();
        flatten(top, written, conditions);
        conditions.addAll(above);
        List<Rel> tables = new ArrayList<>();
        written.forEach(table -> tables.add(taking(table, conditions)));
        List<Set<Reference>> columns = new ArrayList<>(Lists.map(tables, Rels::columns));
        Rel rows = tables.remove(0);
        Set<Reference> joined = columns.remove(0);
        while (!tables.isEmpty()) {
            int next = next(columns, joined, conditions);
            List<Expression> links = links(conditions, joined, columns.get(next));
            conditions.removeAll(links);
            joined.addAll(columns.remove(next));
            rows = new Rel.Join(Rel.Join.Kind.INNER, rows, tables.remove(next), links);
        }
        return Rel.filter(rows, conditions);
    }

    /** The first table that has a key to those that are joined, or else any condition with them, or else the first. */
    private static int next(List<Set<Reference>> tables, Set<Reference> joined, List<Expression> conditions) {
        int linked = -1;
        for (int i = 0; i < tables.size(); i++) {
            Set<Reference> columns = tables.get(i);
            List<Expression> links = links(conditions, joined, columns);
            if (links.stream().anyMatch(link -> JoinKey.of(link, columns).isPresent())) {
                return i;
            }
            linked = linked < 0 && !links.isEmpty() ? i : linked;
        }
        return Math.max(0, linked);
    }

    private static void flatten(Rel rel, List<Rel> tables, List<Expression> conditions) {
        if (rel instanceof Rel.Join join && join.kind() == Rel.Join.Kind.INNER) {
            flatten(join.left(), tables, conditions);
            flatten(join.right(), tables, conditions);
            conditions.addAll(split(join.on()));
        } else if (rel instanceof Rel.Filter filter
                && filter.conditions().stream()
                        .allMatch(condition -> !Expressions.canFailWithin(condition)
                                || joinsWithin(filter.input(), Expressions.references(condition)))) {
            flatten(filter.input(), tables, conditions);
            conditions.addAll(split(filter.conditions()));
        } else {
            tables.add(rel);
        }
    }

    /** The conditions that use both of two sides, and nothing else. */
    private static List<Expression> links(List<Expression> conditions, Set<Reference> left, Set<Reference> right) {
        return Lists.filter(conditions, condition -> {
            List<Reference> used = Expressions.references(condition);
            return used.stream().anyMatch(right::contains)
                    && used.stream().anyMatch(left::contains)
                    && used.stream().allMatch(column -> left.contains(column) || right.contains(column));
        });
    }

    private static List<Expression> split(List<Expression> conditions) {
        return conditions.stream()
                .flatMap(condition -> Logic.conjuncts(condition).stream())
                .flatMap(JoinOrder::factored)
                .distinct()
                .toList();
    }

    /** What every alternative of an {@code or} demands is a condition of its own, and may be a join's key. */
    private static Stream<Expression> factored(Expression condition) {
        List<List<Expression>> alternatives = Lists.map(Logic.parts(condition, Operator.OR), Logic::conjuncts);
        List<Expression> common = Lists.filter(
                alternatives.get(0),
                part -> !Expressions.canFailWithin(part)
                        && alternatives.stream().allMatch(parts -> parts.contains(part)));
        if (alternatives.size() == 1 || common.isEmpty()) {
            return Stream.of(condition);
        }
        List<Expression> rest =
                Lists.map(alternatives, parts -> Logic.all(Lists.filter(parts, part -> !common.contains(part))));
        return Stream.concat(common.stream(), Stream.of(new Call(Operator.OR, rest, Type.BOOLEAN)));
    }
}
