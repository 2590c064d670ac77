package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Typer;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.parse.QuerySyntax.SetOperator;
import dev.loadstar.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes one query of several. All but {@code union all} are groups of that, so NULL equals NULL on every engine. */
record SetOperations(Context context) {
    /** Takes what a message calls the operation. */
    Bound combine(SetOperator operator, String shown, List<Bound> queries) {
        List<Bound.Output> first = queries.get(0).outputs();
        for (Bound query : queries) {
            if (query.outputs().size() != first.size()) {
                throw new ExpressionMistake(
                        query.outputs().get(0).offset(),
                        "Each part of '" + shown + "' needs as many columns as the first, which has " + first.size()
                                + ". This one has " + query.outputs().size() + ".");
            }
        }
        Map<Reference, List<Expression>> values = new LinkedHashMap<>();
        List<Bound.Output> outputs = Lists.generate(
                first.size(),
                place -> unite(Lists.map(queries, query -> query.outputs().get(place)), shown, values));
        Reference side = context.parts().column("side", Type.INTEGER);
        values.put(side, Lists.generate(queries.size(), Logic::number));
        BlockRows rows = new BlockRows(context, union(queries, values));
        List<Expression> columns = Lists.map(outputs, Bound.Output::column);
        if (operator == SetOperator.UNION) {
            rows.group(columns, Map.of());
        } else if (operator != SetOperator.UNION_ALL) {
            boolean inAll = operator == SetOperator.INTERSECT;
            Reference found = context.parts().column("sides", Type.INTEGER);
            rows.group(
                    columns,
                    Map.of(
                            new Aggregate(
                                    inAll ? Aggregate.Kind.COUNT_DISTINCT : Aggregate.Kind.MAX,
                                    List.of(side),
                                    Type.INTEGER),
                            found));
            rows.filter(List.of(Logic.equal(found, Logic.number(inAll ? queries.size() : 0))));
        }
        return new Bound(rows.rows(), outputs, Order.NONE);
    }

    /** The column for one output of each query. It adds their values. */
    private Bound.Output unite(List<Bound.Output> outputs, String shown, Map<Reference, List<Expression>> values) {
        List<Expression> alike = Typer.inOneType(
                shown, Lists.map(outputs, Bound.Output::value), Lists.map(outputs, Bound.Output::offset));
        Bound.Output first = outputs.get(0);
        Reference column = context.parts().column(first.name(), alike.get(0).type());
        values.put(column, alike);
        List<Optional<Expression>> offsets = Lists.map(alike, context.clocks().instants()::kept);
        if (offsets.stream().anyMatch(Optional::isPresent)) {
            values.put(
                    context.clocks().keep(column),
                    Lists.map(offsets, kept -> kept.orElse(new Literal(null, Type.INTEGER))));
        }
        boolean constant = alike.get(0) instanceof Literal && alike.stream().allMatch(alike.get(0)::equals);
        return new Bound.Output(
                first.name(), first.isNamed(), column, constant ? alike.get(0) : column, first.offset());
    }

    private static Rel union(List<Bound> queries, Map<Reference, List<Expression>> values) {
        List<Reference> columns = List.copyOf(values.keySet());
        List<Rel.Union.Branch> branches = Lists.generate(
                queries.size(),
                i -> new Rel.Union.Branch(queries.get(i).rows(), Lists.map(values.values(), column -> column.get(i))));
        return branches.stream().allMatch(SetOperations::isLiteralRow)
                ? new Rel.Rows(columns, Lists.map(branches, Rel.Union.Branch::values))
                : new Rel.Union(columns, branches);
    }

    private static boolean isLiteralRow(Rel.Union.Branch branch) {
        return branch.rows() instanceof Rel.Compute compute
                && compute.input().equals(Rel.ONE_ROW)
                && branch.values().stream().allMatch(Literal.class::isInstance);
    }
}
