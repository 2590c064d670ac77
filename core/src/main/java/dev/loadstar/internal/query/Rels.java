package dev.loadstar.internal.query;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Questions about trees, and ways to make one from another. */
public final class Rels {
    private Rels() {}

    public static List<Rel> inputs(Rel rel) {
        if (rel instanceof Rel.Filter filter) {
            return List.of(filter.input());
        }
        if (rel instanceof Rel.Compute compute) {
            return List.of(compute.input());
        }
        if (rel instanceof Rel.Join join) {
            return List.of(join.left(), join.right());
        }
        if (rel instanceof Rel.Apply apply) {
            return Lists.concat(List.of(apply.input()), apply.subqueries());
        }
        if (rel instanceof Rel.Union union) {
            return Lists.map(union.branches(), Rel.Union.Branch::rows);
        }
        if (rel instanceof Rel.Group group) {
            return List.of(group.input());
        }
        if (rel instanceof Rel.Window window) {
            return List.of(window.input());
        }
        return rel instanceof Rel.Limit limit ? List.of(limit.input()) : List.of();
    }

    /** A node's own expressions. */
    public static List<Expression> expressions(Rel rel) {
        List<Expression> found = new ArrayList<>();
        map(rel, input -> input, expression -> {
            found.add(expression);
            return expression;
        });
        return found;
    }

    public static Rel mapInputs(Rel rel, UnaryOperator<Rel> change) {
        return map(rel, change, expression -> expression);
    }

    /** The same node over other inputs and expressions. An aggregate must stay one, and so must a subquery's group. */
    public static Rel map(Rel rel, UnaryOperator<Rel> input, UnaryOperator<Expression> value) {
        if (rel instanceof Rel.Filter filter) {
            return new Rel.Filter(input.apply(filter.input()), Lists.map(filter.conditions(), value));
        }
        if (rel instanceof Rel.Compute compute) {
            return new Rel.Compute(input.apply(compute.input()), Maps.mapValues(compute.values(), value));
        }
        if (rel instanceof Rel.Join join) {
            return new Rel.Join(
                    join.kind(), input.apply(join.left()), input.apply(join.right()), Lists.map(join.on(), value));
        }
        if (rel instanceof Rel.Apply apply) {
            return new Rel.Apply(
                    input.apply(apply.input()), Lists.map(apply.subqueries(), group -> (Rel.Group) input.apply(group)));
        }
        if (rel instanceof Rel.Union union) {
            return new Rel.Union(
                    union.columns(),
                    Lists.map(
                            union.branches(),
                            branch -> new Rel.Union.Branch(
                                    input.apply(branch.rows()), Lists.map(branch.values(), value))));
        }
        if (rel instanceof Rel.Group group) {
            return new Rel.Group(
                    input.apply(group.input()),
                    Maps.mapValues(group.keys(), value),
                    Maps.mapValues(group.aggregates(), aggregate -> (Aggregate) value.apply(aggregate)));
        }
        if (rel instanceof Rel.Window window) {
            return new Rel.Window(
                    input.apply(window.input()),
                    Maps.mapValues(window.calls(), call -> call.map(value)),
                    Lists.map(window.ties(), value));
        }
        return rel instanceof Rel.Limit limit
                ? new Rel.Limit(input.apply(limit.input()), limit.order().map(value), limit.count())
                : rel;
    }

    /** A node and all below it, but not the rows that it shares. */
    public static Stream<Rel> nodes(Rel top) {
        List<Rel> all = new ArrayList<>(List.of(top));
        for (int i = 0; i < all.size(); i++) {
            all.addAll(inputs(all.get(i)));
        }
        return all.stream();
    }

    /** The columns that a node makes itself. */
    public static Collection<Reference> own(Rel rel) {
        if (rel instanceof Rel.Scan scan) {
            return scan.columns();
        }
        if (rel instanceof Rel.Rows rows) {
            return rows.columns();
        }
        if (rel instanceof Rel.Given given) {
            return given.columns().keySet();
        }
        if (rel instanceof Rel.Shared shared) {
            return shared.columns().keySet();
        }
        if (rel instanceof Rel.Compute compute) {
            return compute.values().keySet();
        }
        if (rel instanceof Rel.Union union) {
            return union.columns();
        }
        if (rel instanceof Rel.Group group) {
            return Maps.concat(group.keys(), group.aggregates()).keySet();
        }
        return rel instanceof Rel.Window window ? window.calls().keySet() : List.of();
    }

    /** The columns that its rows have, in a set that may be changed. */
    public static Set<Reference> columns(Rel rel) {
        Set<Reference> columns = new LinkedHashSet<>();
        addColumns(rel, columns);
        return columns;
    }

    private static void addColumns(Rel rel, Set<Reference> columns) {
        if (rel instanceof Rel.Join join && join.kind().onlyTests()) {
            addColumns(join.left(), columns);
        } else if (!hidesInputs(rel)) {
            for (Rel input : inputs(rel)) {
                addColumns(input, columns);
            }
        }
        columns.addAll(own(rel));
    }

    public static boolean hidesInputs(Rel rel) {
        return rel instanceof Rel.Group || rel instanceof Rel.Union;
    }

    /** The columns of outer rows that a tree uses. */
    public static Set<Reference> outer(Rel rel) {
        Set<Reference> used = new LinkedHashSet<>();
        nodes(rel).forEach(node -> used.addAll(used(expressions(node))));
        nodes(rel).forEach(node -> own(node).forEach(used::remove));
        return used;
    }

    /** The columns that expressions use, in a set that may be changed. */
    public static Set<Reference> used(Collection<? extends Expression> expressions) {
        Set<Reference> used = new LinkedHashSet<>();
        expressions.forEach(expression -> used.addAll(Expressions.references(expression)));
        return used;
    }

    /** The same beside some other columns. */
    public static Set<Reference> usedWith(Set<Reference> columns, Collection<? extends Expression> expressions) {
        Set<Reference> all = used(expressions);
        all.addAll(columns);
        return all;
    }

    /** Puts values in the place of some columns. */
    public static Expression substitute(Expression expression, Map<Reference, ? extends Expression> values) {
        return Expressions.replace(
                expression,
                part -> part instanceof Reference column ? Optional.ofNullable(values.get(column)) : Optional.empty());
    }

    /** The same in a whole tree, for columns of outer rows. */
    public static Rel substitute(Rel rel, Map<Reference, ? extends Expression> values) {
        return map(rel, input -> substitute(input, values), expression -> substitute(expression, values));
    }
}
