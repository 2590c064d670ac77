package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a grouped fact folds its rows by, besides its roles' members, and what it computes over each group. The fact's
 * columns, and the roles that hold an aggregate, are expressions over these, which they call {@link #RELATION}.
 */
public record Grouping(List<Formula> by, List<Formula> aggregates) {
    public static final String RELATION = "g";

    /** The grouping that a fact's columns, and the keys of its roles that hold an aggregate, imply. */
    public static Grouping of(List<Formula> formulas) {
        Map<Expression, Formula> by = new LinkedHashMap<>();
        Map<Expression, Formula> aggregates = new LinkedHashMap<>();
        for (Formula formula : formulas) {
            Expressions.aggregates(formula.value())
                    .forEach(aggregate -> aggregates.putIfAbsent(aggregate, formula.with(aggregate)));
            if (!formula.aggregates()
                    && !Expressions.references(formula.value()).isEmpty()) {
                by.putIfAbsent(formula.value(), formula);
            }
        }
        return new Grouping(List.copyOf(by.values()), List.copyOf(aggregates.values()));
    }

    /** The values of one group: those that it is grouped by, then the aggregates. */
    public List<Formula> values() {
        return Stream.concat(by.stream(), aggregates.stream()).toList();
    }

    /** The columns that hold {@link #values}. */
    public List<Reference> columns() {
        List<Formula> values = values();
        return Lists.generate(
                values.size(),
                i -> new Reference(
                        RELATION, "_g" + (i + 1), values.get(i).value().type()));
    }

    /** What is computed for each row. */
    public List<Formula> inputs() {
        return Stream.concat(
                        by.stream(),
                        aggregates.stream()
                                .flatMap(formula -> ((Aggregate) formula.value())
                                        .arguments().stream().distinct().map(formula::with)))
                .toList();
    }

    /** An expression over rows as one over groups. A column that is neither grouped by nor aggregated stays as it is. */
    public Expression over(Expression expression) {
        List<Expression> values = Lists.map(values(), Formula::value);
        List<Reference> columns = columns();
        return Expressions.replace(
                expression,
                part -> values.contains(part) ? Optional.of(columns.get(values.indexOf(part))) : Optional.empty());
    }

    /** The reverse of {@link #over}. */
    public Expression ofRows(Expression expression) {
        List<Formula> values = values();
        List<Reference> columns = columns();
        return Expressions.replaceColumns(
                expression,
                column -> columns.contains(column)
                        ? values.get(columns.indexOf(column)).value()
                        : column);
    }
}
