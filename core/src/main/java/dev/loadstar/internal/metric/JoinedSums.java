package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.internal.model.Model;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the metrics and grouped facts that add up a joined source's values. Only the data tells whether several rows share
 * a partner, so this is a warning, where the same sum of a dimension's column is a mistake.
 */
final class JoinedSums {
    private JoinedSums() {}

    static List<String> warnings(Model model, Metrics metrics, List<Fact> facts) {
        return Stream.concat(
                        facts.stream().flatMap(JoinedSums::warnings),
                        model.metrics().stream().flatMap(metric -> warnings(metric, metrics, facts)))
                .toList();
    }

    private static Stream<String> warnings(MetricModel metric, Metrics metrics, List<Fact> facts) {
        if (metric.rows()
                .filter(rows -> rows.kind() == Table.Kind.FACT && rows.each().isEmpty())
                .isEmpty()) {
            return Stream.empty();
        }
        String table = TableNames.fact(metric.rows().get().table().text());
        return facts.stream()
                .filter(fact -> fact.table().name().equals(table))
                .flatMap(
                        fact -> metrics.summedColumns(metric.name()).stream()
                                .flatMap(
                                        columns -> sharedPartner(fact, origins(fact, columns)).stream()
                                                .map(
                                                        join -> "The metric "
                                                                + metric.name().text() + " takes "
                                                                + Values.show(columns.get(0)) + " from the join "
                                                                + Values.show(join.name())
                                                                + ", so a row of that source counts once for every row of "
                                                                + table
                                                                + " that it joins. To count it once, make the column a dimension's, and give"
                                                                + " the metric `each` with that role. If every row is meant, write `each: row`.")))
                .distinct();
    }

    /** A grouped fact has no {@code each}, so there a factor of 1 says that every row is meant. */
    private static Stream<String> warnings(Fact fact) {
        return fact.grouping().stream()
                .flatMap(grouping -> grouping.aggregates().stream())
                .filter(formula -> !hasFactorOne(formula.value()))
                .flatMap(formula -> sharedPartner(fact, Aggregation.summedColumns((Aggregate) formula.value())).stream()
                        .map(join -> fact.table().name() + ": " + Values.show(formula.name())
                                + " takes its value from the join " + Values.show(join.name())
                                + ", so a row of that source counts once for every row that it joins. To count it once,"
                                + " aggregate it in a fact from "
                                + Values.show(join.source().name())
                                + ". If every row is meant, say so with a factor, as in `sum(1 * ...)`."))
                .distinct();
    }

    private static boolean hasFactorOne(Expression value) {
        return (value instanceof Call call
                        && call.operator() == Operator.MULTIPLY
                        && call.arguments().stream().anyMatch(JoinedSums::isOne))
                || Expressions.children(value).stream().anyMatch(JoinedSums::hasFactorOne);
    }

    private static boolean isOne(Expression value) {
        return value instanceof Literal literal
                && literal.value() instanceof Number number
                && number.doubleValue() == 1;
    }

    /** The input's columns that these of a fact are copied from. A group's sum has a warning of its own. */
    private static List<Reference> origins(Fact fact, List<String> columns) {
        return fact.columns().stream()
                .filter(column -> columns.contains(column.name()))
                .flatMap(column -> Aggregation.columnsOf(column.value()).stream())
                .flatMap(column -> fact
                        .grouping()
                        .map(groups -> groups.values()
                                .get(groups.columns().indexOf(column))
                                .value())
                        .filter(value -> !(value instanceof Aggregate aggregate)
                                || aggregate.kind() == Aggregate.Kind.MIN
                                || aggregate.kind() == Aggregate.Kind.MAX)
                        .map(Aggregation::columnsOf)
                        .orElse(List.of(column))
                        .stream())
                .toList();
    }

    /** The join that these columns all come from, unless a key gives each row a partner of its own. */
    private static Optional<Join> sharedPartner(Fact fact, List<Reference> columns) {
        Set<String> relations = columns.stream().map(Reference::relation).collect(Collectors.toSet());
        return fact.pipeline().joins().stream()
                .filter(join -> relations.equals(Set.of(join.relation())))
                .filter(join -> Stream.of(
                                values(fact.pipeline().key()), fact.source().key())
                        .noneMatch(key -> !key.isEmpty() && values(join.by()).containsAll(key)))
                .findFirst();
    }

    private static List<Expression> values(List<Formula> formulas) {
        return Lists.map(formulas, Formula::value);
    }
}
