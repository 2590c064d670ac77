package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.metric.rows.Measure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Gives each measure a column, so that a metric is an expression over columns. */
final class Measures {
    /** The relation of those columns. */
    static final String RELATION = "_g";

    private final List<Measure> all = new ArrayList<>();

    Reference columnOf(Measure measure) {
        if (!all.contains(measure)) {
            all.add(measure);
        }
        return new Reference(
                RELATION, "_m" + (all.indexOf(measure) + 1), measure.aggregate().type());
    }

    Measure of(Reference column) {
        return all.get(Integer.parseInt(column.column().substring(2)) - 1);
    }

    List<Measure> in(Expression value) {
        return Lists.map(Expressions.references(value), this::of);
    }

    /** The same value over other measures. */
    Expression map(Expression value, UnaryOperator<Measure> change) {
        return Expressions.replaceColumns(value, column -> columnOf(change.apply(of(column))));
    }
}
