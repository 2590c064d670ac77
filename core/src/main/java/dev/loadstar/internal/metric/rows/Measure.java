package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.type.Type;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One aggregate over one fact's rows, of which metrics are made.
 *
 * @param total under {@code total()}, the only columns that it is grouped by
 */
public record Measure(Rows rows, Aggregate aggregate, Optional<Set<Reference>> total) {
    /** What is aggregated. Measures that share it share a scan. */
    public record Rows(String fact, Optional<Last> last, Optional<Each> each, Bridged bridged, Optional<Shift> shift) {
        /** The same days of the fact, with no row left out. */
        Rows all() {
            return new Rows(fact, Optional.empty(), Optional.empty(), Bridged.NOT, shift);
        }
    }

    /**
     * What a metric itself takes from beyond a bridge.
     *
     * @param where its conditions there
     * @param read its columns there, for each of whose values a row is repeated
     * @param allocated the bridge by whose {@link #WEIGHT} a row counts
     */
    public record Bridged(List<Expression> where, Set<Reference> read, Optional<String> allocated) {
        public static final Bridged NOT = new Bridged(List.of(), Set.of(), Optional.empty());

        /** The part of a row that falls to its group. */
        public static final Reference WEIGHT = new Reference("_allocated", "_weight", Type.DOUBLE);
    }

    public Measure with(Shift shift) {
        return new Measure(
                new Rows(rows.fact, rows.last, rows.each, rows.bridged, Optional.of(shift)), aggregate, total);
    }

    boolean isTotalBy(GroupKey key) {
        return key.written(rows.fact) instanceof Reference column
                && total.orElseThrow().contains(column);
    }

    /** A total of a total keeps the columns that both name. */
    public Measure totalBy(Set<Reference> columns) {
        Set<Reference> kept = new LinkedHashSet<>(columns);
        total.ifPresent(kept::retainAll);
        return new Measure(rows, aggregate, Optional.of(kept));
    }
}
