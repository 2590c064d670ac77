package dev.loadstar.internal.query.parse;

import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Syntax;
import java.util.List;
import java.util.Optional;

/**
 * A window as it is written.
 *
 * @param base the named window that it builds on
 */
public record WindowSyntax(
        Optional<Name> base, List<Syntax> partition, List<QuerySyntax.Sort> order, Optional<Extent> frame) {
    public record Extent(boolean countsRows, Bound start, Bound end, int offset) {}

    /**
     * One end of a frame.
     *
     * @param side -1 for {@code preceding}, 0 for {@code current row} and 1 for {@code following}
     * @param distance empty for the current row, and for {@code unbounded}
     */
    public record Bound(int side, Optional<Syntax> distance) {
        static final Bound CURRENT = new Bound(0, Optional.empty());

        public boolean isUnbounded() {
            return side != 0 && distance.isEmpty();
        }
    }
}
