package dev.loadstar.internal.query.rewrite;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** A subquery's rows, apart from those of its conditions that use the outer row and could be taken out of it. */
record Correlated(Rel rows, List<Expression> conditions) {
    static Correlated of(Rel subquery, Set<Reference> outer) {
        List<Expression> conditions = new ArrayList<>();
        return new Correlated(without(subquery, outer, conditions), conditions);
    }

    private static Rel without(Rel rel, Set<Reference> outer, List<Expression> taken) {
        if (rel instanceof Rel.Filter filter) {
            Rel input = without(filter.input(), outer, taken);
            return Rel.filter(input, staying(filter.conditions(), outer, taken));
        }
        if (rel instanceof Rel.Compute compute) {
            return new Rel.Compute(without(compute.input(), outer, taken), compute.values());
        }
        if (rel instanceof Rel.Apply apply) {
            return new Rel.Apply(without(apply.input(), outer, taken), apply.subqueries());
        }
        if (!(rel instanceof Rel.Join join) || join.kind() == Rel.Join.Kind.FULL) {
            return rel;
        }
        Rel left = without(join.left(), outer, taken);
        return join.kind() == Rel.Join.Kind.INNER
                ? new Rel.Join(join.kind(), left, without(join.right(), outer, taken), staying(join.on(), outer, taken))
                : new Rel.Join(join.kind(), left, join.right(), join.on());
    }

    /** One that can fail goes along, since those that are taken may be what keeps it from failing. */
    private static List<Expression> staying(List<Expression> conditions, Set<Reference> outer, List<Expression> taken) {
        Predicate<Expression> correlated = condition -> !Collections.disjoint(Expressions.references(condition), outer);
        boolean anyGoes = !taken.isEmpty() || conditions.stream().anyMatch(correlated);
        Predicate<Expression> goes = correlated.or(condition -> anyGoes && Logic.canFailOnOneTable(condition));
        taken.addAll(Lists.filter(conditions, goes));
        return Lists.filter(conditions, goes.negate());
    }

    /** Whether it has no rows for an outer row that has NULL in this column. */
    boolean rejectsNull(Reference outer) {
        return conditions.stream()
                .anyMatch(condition -> condition instanceof Call call
                        && EnumSet.range(Operator.EQUAL, Operator.GREATER_OR_EQUAL)
                                .contains(call.operator())
                        && call.arguments().contains(outer));
    }
}
