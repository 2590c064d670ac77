package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Formula;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a fact's timestamp columns need so that checks and metrics can still tell their instants. */
record StoredInstants(Instants instants, List<Formula> written, boolean grouped) {
    /** The fact's columns, then the hidden ones that have their offsets. */
    List<Formula> columns() {
        List<Formula> columns = new ArrayList<>();
        written.forEach(column -> columns.add(column.aggregates() ? column.with(ofGroups(column.value())) : column));
        for (Formula column : List.copyOf(columns)) {
            column.offsets(instants)
                    .map(hidden -> !grouped
                            ? hidden
                            : hidden.with(column.aggregates() ? ofGroups(hidden.value()) : anyOf(hidden.value())))
                    .ifPresent(columns::add);
        }
        return columns;
    }

    /** Extra groupings that keep the two passes of a repeated hour apart. A result of {@code date_trunc} means local time, and needs none. */
    Stream<Formula> passes() {
        return groupedBy()
                .filter(column -> !(column.value() instanceof Expression.Dated))
                .flatMap(column -> instants.repeatEnd(column.value()).map(column::pass).stream());
    }

    /** An expression over groups may use a grouped timestamp's offset, which is not itself grouped by. */
    private Expression ofGroups(Expression expression) {
        List<Expression> ungrouped = groupedBy()
                .flatMap(column -> Stream.concat(
                        instants.offset(column.value()).stream(), instants.repeatEnd(column.value()).stream()))
                .toList();
        return Expressions.replace(
                expression,
                part -> part instanceof Expression.Aggregate
                                || groupedBy().anyMatch(column -> column.value().equals(part))
                        ? Optional.of(part)
                        : Optional.of(part).filter(ungrouped::contains).map(StoredInstants::anyOf));
    }

    private Stream<Formula> groupedBy() {
        return written.stream().filter(column -> !column.aggregates());
    }

    private static Expression anyOf(Expression value) {
        return Expression.Aggregate.extreme(Expression.Aggregate.Kind.MAX, value);
    }
}
