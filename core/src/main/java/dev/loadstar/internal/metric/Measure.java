package dev.loadstar.internal.metric;

import dev.loadstar.internal.expression.Expression.Aggregate;
import java.util.Optional;

/** One aggregate over one fact's rows, of which metrics are made. */
record Measure(Rows rows, Aggregate aggregate) {
    /** What is aggregated. Measures that share it share a scan. */
    record Rows(String fact, Optional<Last> last, Optional<Each> each) {}
}
