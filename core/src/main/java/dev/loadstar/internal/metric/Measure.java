package dev.loadstar.internal.metric;

import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.type.Type;
import java.util.Optional;

/** One aggregate over one fact's rows, of which metrics are made. */
record Measure(Rows rows, Aggregate aggregate) {
    /** What is aggregated. Measures that share it share a scan. */
    record Rows(String fact, Optional<Last> last, Optional<Each> each) {}

    boolean counts() {
        return aggregate.kind() == Aggregate.Kind.COUNT || aggregate.kind() == Aggregate.Kind.COUNT_DISTINCT;
    }

    /** Whether its last digits depend on the order of the rows. */
    boolean isInexact() {
        return (aggregate.kind() == Aggregate.Kind.SUM || aggregate.kind() == Aggregate.Kind.AVG)
                && aggregate.argument().orElseThrow().type().equals(Type.DOUBLE);
    }
}
