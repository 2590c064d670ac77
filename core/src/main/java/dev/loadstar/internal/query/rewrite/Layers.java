package dev.loadstar.internal.query.rewrite;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.query.Frame;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Windows over some rows, in as few layers as it takes for each to come after those whose results it uses. Their orders are complete. */
final class Layers {
    private final Parts parts;
    private final Rel input;
    private final Map<WindowCall, Reference> columns = new HashMap<>();
    private final List<Map<Reference, WindowCall>> layers = new ArrayList<>();

    Layers(Parts parts, Rel input) {
        this.parts = parts;
        this.input = input;
    }

    Reference add(WindowCall call) {
        Reference known = columns.get(call);
        if (known != null) {
            return known;
        }
        Set<Reference> used = Rels.used(call.expressions());
        int layer = layers.size();
        while (layer > 0 && Collections.disjoint(layers.get(layer - 1).keySet(), used)) {
            layer--;
        }
        if (layer == layers.size()) {
            layers.add(new LinkedHashMap<>());
        }
        Reference column = parts.column(call.function().toString(), call.type());
        layers.get(layer).put(column, call);
        columns.put(call, column);
        return column;
    }

    Reference rowNumber(List<Expression> partition, List<SortKey> order) {
        return add(WindowCall.of(WindowCall.Function.ROW_NUMBER, Over.ordered(partition, order)));
    }

    /** The value in a partition's first row. */
    Reference first(Expression value, List<Expression> partition, List<SortKey> order) {
        return add(
                WindowCall.of(WindowCall.Function.FIRST_VALUE, new Over(partition, order, Frame.ROWS_SO_FAR), value));
    }

    /** The rows of a frame in which a value is not NULL. */
    Reference count(Expression value, Over over) {
        boolean always = value instanceof Literal literal && literal.value() != null;
        return add(WindowCall.of(
                always ? Aggregate.ROWS : new Aggregate(Aggregate.Kind.COUNT, List.of(value), Type.INTEGER),
                over.frame().isWhole() ? Over.all(over.partition()) : over));
    }

    /** Of integers, in a whole partition. */
    Reference sum(Expression value, List<Expression> partition) {
        return add(WindowCall.of(new Aggregate(Aggregate.Kind.SUM, List.of(value), Type.INTEGER), Over.all(partition)));
    }

    Rel rows() {
        Rel rows = input;
        for (Map<Reference, WindowCall> calls : layers) {
            rows = new Rel.Window(rows, calls, List.of());
        }
        return rows;
    }
}
