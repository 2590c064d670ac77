package dev.loadstar.internal.query;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * What a value is made from. A column that only chooses, groups or orders the rows is not part of it.
 *
 * @param inexact whether it takes in an aggregate whose last digits depend on the order of the rows
 * @param terms the columns that it adds up or passes on at their own size, and to which its rounding error is in proportion
 */
public record Lineage(Set<TableColumn> columns, boolean inexact, Set<Term> terms) {
    public static final Lineage NONE = new Lineage(Set.of(), false, Set.of());

    /** A column of the warehouse. */
    public record TableColumn(String table, String column) {}

    /** A column that is added, or taken away. */
    public record Term(TableColumn column, boolean negated) {}

    /** By the name of each of a query's columns. */
    public static Map<String, Lineage> of(Select select) {
        return of(select, column -> NONE);
    }

    /** The same over tables that are computed themselves, and pass on what is inexact in them. */
    public static Map<String, Lineage> of(Select select, Function<TableColumn, Lineage> stored) {
        Walk walk = new Walk(new HashMap<>(), stored);
        select.shared().forEach((name, rows) -> walk.shared().put(name, walk.columns(rows, column -> NONE)));
        Function<Reference, Lineage> columns = Walk.scope(walk.columns(select.rows(), column -> NONE), column -> NONE);
        return Maps.mapValues(select.columns(), value -> of(value, columns));
    }

    /** Of one expression, given that of each column in it. */
    public static Lineage of(Expression value, Function<Reference, Lineage> columns) {
        if (value instanceof Reference column) {
            return columns.apply(column);
        }
        List<Expression> operands = Expressions.children(value);
        if (value instanceof Aggregate aggregate) {
            Lineage each =
                    aggregate.argument().map(argument -> of(argument, columns)).orElse(NONE);
            // A deviation is a difference of its own terms.
            Lineage all = aggregate.kind() == Aggregate.Kind.STDDEV ? merge(List.of(each, each.negated())) : each;
            return new Lineage(
                    all.columns, all.inexact || aggregate.isInexact(), aggregate.counts() ? Set.of() : all.terms);
        }
        return merge(Lists.generate(
                operands.size(), place -> asOperand(value, place, of(operands.get(place), columns))));
    }

    /** Of a table's column as it is read, given how it was made. */
    public static Lineage reading(TableColumn column, Lineage made) {
        return new Lineage(Set.of(column), made.inexact, made.inexact ? made.terms : Set.of(new Term(column, false)));
    }

    /** Of a value that may be any of these. */
    public static Lineage merge(List<Lineage> parts) {
        Set<TableColumn> columns = new LinkedHashSet<>();
        Set<Term> terms = new LinkedHashSet<>();
        for (Lineage part : parts) {
            columns.addAll(part.columns);
            terms.addAll(part.terms);
        }
        return new Lineage(columns, parts.stream().anyMatch(Lineage::inexact), terms);
    }

    private static Lineage asOperand(Expression whole, int place, Lineage operand) {
        if (!whole.type().isNumber()) {
            return operand.withoutTerms();
        }
        if (!(whole instanceof Call call)) {
            return operand;
        }
        return switch (call.operator()) {
            case ADD, ABS, ROUND, CASE, COALESCE, NULLIF, LEAST, GREATEST -> operand;
            case SUBTRACT -> place == 0 ? operand : operand.negated();
            case NEGATE -> operand.negated();
            default -> operand.withoutTerms();
        };
    }

    private Lineage negated() {
        return new Lineage(
                columns, inexact, Set.copyOf(Lists.map(terms, term -> new Term(term.column(), !term.negated()))));
    }

    private Lineage withoutTerms() {
        return new Lineage(columns, inexact, Set.of());
    }

    /** Goes up a tree. A group or a union may give a column anew under its input's name, so each node has its own map. */
    private record Walk(Map<String, Map<Reference, Lineage>> shared, Function<TableColumn, Lineage> stored) {
        Map<Reference, Lineage> columns(Rel rel, Function<Reference, Lineage> outer) {
            if (rel instanceof Rel.Scan scan) {
                return Maps.of(scan.columns(), column -> {
                    TableColumn read = new TableColumn(scan.table(), column.column());
                    return reading(read, stored.apply(read));
                });
            }
            if (rel instanceof Rel.Shared use) {
                return Maps.mapValues(use.columns(), scope(Maps.get(shared, use.name()), outer));
            }
            if (rel instanceof Rel.Union union) {
                Map<Reference, Lineage> united = new HashMap<>();
                for (Rel.Union.Branch branch : union.branches()) {
                    Function<Reference, Lineage> scope = scope(columns(branch.rows(), outer), outer);
                    for (int i = 0; i < union.columns().size(); i++) {
                        united.merge(
                                union.columns().get(i),
                                of(branch.values().get(i), scope),
                                (earlier, later) -> merge(List.of(earlier, later)));
                    }
                }
                return united;
            }
            Map<Reference, Lineage> all = new HashMap<>();
            Function<Reference, Lineage> scope = scope(all, outer);
            // A later input may use the columns of an earlier one, as a subquery does.
            for (Rel input : Rels.inputs(rel)) {
                Map<Reference, Lineage> given = columns(input, all.isEmpty() ? outer : scope);
                given.forEach(all::putIfAbsent);
            }
            if (rel instanceof Rel.Group group) {
                return Maps.mapValues(Maps.concat(group.keys(), group.aggregates()), value -> of(value, scope));
            }
            if (rel instanceof Rel.Compute compute) {
                all.putAll(Maps.mapValues(compute.values(), value -> of(value, scope)));
            } else if (rel instanceof Rel.Window window) {
                all.putAll(Maps.mapValues(window.calls(), call -> ofWindow(call, scope)));
            }
            return all;
        }

        /** A rank has no argument: its value comes from its order. */
        private static Lineage ofWindow(WindowCall call, Function<Reference, Lineage> scope) {
            return call.function().picksValue()
                            || call.function() == WindowCall.Function.AGGREGATE
                            || call.function() == WindowCall.Function.ALLOCATE
                    ? merge(Lists.map(call.arguments(), argument -> of(argument, scope)))
                    : merge(Lists.map(call.over().order(), key -> of(key.value(), scope)))
                            .withoutTerms();
        }

        static Function<Reference, Lineage> scope(Map<Reference, Lineage> own, Function<Reference, Lineage> outer) {
            return column -> Optional.ofNullable(own.get(column)).orElseGet(() -> outer.apply(column));
        }
    }
}
