package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Rel;
import java.util.List;

/** A query whose names and types are known. */
record Bound(Rel rows, List<Output> outputs, Order order) {
    /**
     * One column of the result.
     *
     * @param value its column, or the literal that it always is, whose type may still give way to another
     * @param isNamed whether the query gave it its name
     */
    record Output(String name, boolean isNamed, Reference column, Expression value, int offset) {
        Output at(Reference other) {
            return new Output(name, isNamed, other, value instanceof Literal ? value : other, offset);
        }
    }

    NamedRows named() {
        return new NamedRows(rows, Lists.map(outputs, output -> NamedRows.Entry.of(output.name(), output.column())));
    }
}
