package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.expression.Typer;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.parse.QuerySyntax;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Binds the subqueries of one {@code select}. Each that gives a value becomes aggregates over its rows, and so has one row. */
record Subqueries(Binder binder, Namespace names) {
    Expression value(QuerySyntax.Scalar scalar) {
        Bound query = bind(scalar.query(), 1);
        Reference column = query.outputs().get(0).column();
        Optional<Expression> ofOneRow =
                context().clocks().hasOffsets(column) ? Optional.empty() : ofAggregates(query.rows(), column);
        if (ofOneRow.isPresent()) {
            return ofOneRow.get();
        }
        Reference rows = count();
        Reference only = context().parts().like(column);
        Map<Reference, Aggregate> aggregates = Maps.mapValues(
                context().clocks().define(only, column), value -> Aggregate.extreme(Aggregate.Kind.MAX, value));
        aggregates.put(rows, Aggregate.ROWS);
        add(new Rel.Group(query.rows(), Map.of(), aggregates));
        return Logic.unless(
                Snippet.compile("n > 1", Map.of("n", rows)),
                "a subquery that stands for one value gives several rows; aggregate them, or end it with order by and limit 1",
                only);
    }

    /** The value of a subquery that aggregates all of its rows, and so needs no more aggregates around it. */
    private Optional<Expression> ofAggregates(Rel rows, Expression value) {
        if (rows instanceof Rel.Compute compute) {
            return ofAggregates(compute.input(), Rels.substitute(value, compute.values()));
        }
        if (!(rows instanceof Rel.Group group) || !group.keys().isEmpty()) {
            return Optional.empty();
        }
        add(group);
        return Optional.of(value);
    }

    Expression exists(QuerySyntax.Exists exists) {
        Reference rows = count();
        add(new Rel.Group(rowsOf(exists), Map.of(), Map.of(rows, Aggregate.ROWS)));
        return Snippet.compile("n > 0", Map.of("n", rows));
    }

    Rel rowsOf(QuerySyntax.Exists exists) {
        return binder.subquery(exists.query(), names).rows();
    }

    /** As in SQL, it is NULL where no value is equal and a NULL leaves it open. */
    Expression among(Expression value, QuerySyntax.Among among) {
        Bound query = shared(bind(among.query(), 1));
        Reference found = count();
        // This types the comparison now, so that its mistakes come in the order of the text.
        matches(List.of(value), query, among);
        context()
                .pending()
                .put(
                        found,
                        new Pending.Subquery(
                                List.of(value),
                                Rels.outer(query.rows()),
                                operands -> new Rel.Group(
                                        matches(operands, query, among), Map.of(), Map.of(found, Aggregate.ROWS))));
        return Snippet.compile(
                "case when found > 0 then true when settled then false end",
                Map.of("found", found, "settled", isSettled(value, query)));
    }

    /** The rows of a subquery that equal some values. */
    Rel matches(List<Expression> values, Bound query, QuerySyntax.Among among) {
        List<Expression> equal = Lists.generate(
                values.size(),
                i -> Typer.equal("in", values.get(i), query.outputs().get(i).value(), among.offset()));
        return new Rel.Filter(query.rows(), context().clocks().conditions(Logic.all(equal)));
    }

    /** Whether a value that equals none of a subquery's is known to differ from them all. */
    Expression isSettled(Expression value, Bound query) {
        Reference rows = count();
        Reference known = count();
        Aggregate notNull = new Aggregate(
                Aggregate.Kind.COUNT, List.of(query.outputs().get(0).column()), Type.INTEGER);
        add(new Rel.Group(query.rows(), Map.of(), Maps.concat(Map.of(rows, Aggregate.ROWS), Map.of(known, notNull))));
        return Snippet.compile("n = 0 or (x is not null and n = known)", Map.of("n", rows, "known", known, "x", value));
    }

    /** A subquery that must have so many columns. */
    Bound bind(QuerySyntax syntax, int columns) {
        Bound query = binder.subquery(syntax, names);
        if (query.outputs().size() != columns) {
            throw new ExpressionMistake(
                    syntax.offset(),
                    "This subquery must give " + Counts.of(columns, "column") + " here, but it gives "
                            + query.outputs().size() + ".");
        }
        return query;
    }

    /** For a subquery whose rows are read twice. */
    Bound shared(Bound query) {
        return new Bound(context().parts().shareIfClosed(query.rows()), query.outputs(), Order.NONE);
    }

    private void add(Rel.Group group) {
        Pending pending = new Pending.Subquery(List.of(), Rels.outer(group), none -> group);
        group.aggregates().keySet().forEach(column -> context().pending().put(column, pending));
    }

    private Reference count() {
        return context().parts().column("count", Type.INTEGER);
    }

    private Context context() {
        return binder.context();
    }
}
