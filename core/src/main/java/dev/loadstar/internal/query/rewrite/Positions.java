package dev.loadstar.internal.query.rewrite;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.query.Frame;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.SortKey;
import java.util.List;
import java.util.Map;

/** Where a row and its frame lie in their partition. Positions start at 1, and count only the rows in which some value is not NULL. */
record Positions(Layers layers, Over over, List<Expression> ties) {
    /** The order of the rows, without ties. */
    List<SortKey> order() {
        return over.thenBy(ties).order();
    }

    /** The row's own position, or else that of the last counted row before it. */
    Reference own(Expression counted) {
        return count(counted, Frame.ROWS_SO_FAR);
    }

    Reference size(Expression counted) {
        return count(counted, over.frame());
    }

    Reference end(Expression counted) {
        return count(counted, over.frame().fromFirst());
    }

    Expression start(Expression counted) {
        return Snippet.compile("last - size + 1", Map.of("last", end(counted), "size", size(counted)));
    }

    /** The position of a counted row so many before or after this one. */
    Expression neighbour(Expression counted, Expression rows, boolean after) {
        return Snippet.compile(
                after ? "own + n" : "own - n + case when x is null then 1 else 0 end",
                Map.of("own", own(counted), "n", rows, "x", counted));
    }

    private Reference count(Expression counted, Frame frame) {
        return layers.count(counted, (frame.countsRows() ? over.thenBy(ties) : over).with(frame));
    }
}
