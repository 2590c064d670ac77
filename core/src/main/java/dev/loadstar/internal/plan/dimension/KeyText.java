package dev.loadstar.internal.plan.dimension;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Type;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A natural key as one text, for the control tables. It is stored, and stays the same when the key's columns are renamed,
 * reordered or widened.
 */
record KeyText(SqlContext context, Dimension.Minted dimension) {
    /** The text of a key whose columns have these names in a relation. */
    Sql of(String relation, List<String> columns) {
        List<Formula> key = dimension.key();
        List<Sql> parts = IntStream.range(0, key.size())
                .boxed()
                .sorted(Comparator.comparing(
                        i -> Definitions.expression(key.get(i).value())))
                .map(i -> text(new Expression.Reference(
                        relation, columns.get(i), key.get(i).value().type())))
                .map(part -> Sql.of("coalesce({}, 'null')", context.dialect().jsonString(part)))
                .toList();
        return context.dialect().workColumn(Sql.balanced("||", Clauses.each("({} || ',')", parts)), Type.TEXT);
    }

    private Sql text(Expression part) {
        Type type = part.type();
        if (type.equals(Type.DOUBLE)) {
            return context.dialect().asText(context.render(part));
        }
        Expression text = Expressions.cast(type.hasDate() ? Expressions.cast(part, Type.TIMESTAMP) : part, Type.TEXT);
        if (!type.isNumber()) {
            return context.render(text);
        }
        // 10 and 10.00 are both #10.
        String number = type.scale() > 0 ? "replace(trim(replace('#' || n, '0', ' ')), ' ', '0')" : "'#' || n || '.'";
        return context.render(Snippet.compile(number, Map.of("n", text)));
    }
}
