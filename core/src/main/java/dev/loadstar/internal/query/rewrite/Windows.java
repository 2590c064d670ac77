package dev.loadstar.internal.query.rewrite;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.query.Frame;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.internal.query.WindowCall.Function;
import dev.loadstar.internal.sql.Construct;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Breaks the ties of one node's windows, and writes those that some engine lacks in terms of those that all have. */
final class Windows {
    private final Set<Construct> constructs;
    private final Layers layers;
    private final FrameJoins joins;
    private final List<Expression> ties;

    private Windows(Rel.Window window, Parts parts, Set<Construct> constructs) {
        this.constructs = constructs;
        layers = new Layers(parts, window.input());
        joins = new FrameJoins(parts, layers);
        ties = ties(window);
    }

    static Rel of(Rel.Window window, Parts parts, Set<Construct> constructs) {
        Windows windows = new Windows(window, parts, constructs);
        Map<Reference, Expression> values = Maps.mapValues(window.calls(), windows::value);
        return new Rel.Compute(windows.joins.rows(), values);
    }

    /** Rows that are the same in every column must come in the same order in each window, so for several they are numbered. */
    private List<Expression> ties(Rel.Window window) {
        List<WindowCall> calls = Lists.filter(
                window.calls().values(),
                call -> call.seesTies()
                        || (!isPlain(call) && !call.over().frame().isWhole()));
        if (calls.stream()
                .allMatch(
                        call -> isPlain(call) && call.over().equals(calls.get(0).over()))) {
            return window.ties();
        }
        List<Expression> common = Lists.filter(
                calls.get(0).over().partition(),
                key -> calls.stream().allMatch(call -> call.over().partition().contains(key)));
        return List.of(layers.rowNumber(common, Lists.map(window.ties(), SortKey::ascending)));
    }

    /** Whether the engine has it as it is. */
    private boolean isPlain(WindowCall call) {
        Frame frame = call.over().frame();
        return switch (call.function()) {
            case ROW_NUMBER, RANK, DENSE_RANK, NTILE -> true;
            case LAG, LEAD -> !call.skipsNulls();
            case FIRST_VALUE, LAST_VALUE -> !call.skipsNulls() && frame.countsRows() && !frame.isWhole();
            case ALLOCATE -> false;
            case AGGREGATE ->
                switch (((Aggregate) call.arguments().get(0)).kind()) {
                    case COUNT, SUM, AVG -> true;
                    case MIN, MAX ->
                        constructs.contains(Construct.WINDOW_EXTREMES) || !(frame.isWhole() || frame.isRunning());
                    case STDDEV -> constructs.contains(Construct.WINDOW_STDDEV);
                    default -> false;
                };
        };
    }

    private Expression value(WindowCall call) {
        Over over = call.over();
        if (isPlain(call)) {
            boolean unordered =
                    call.function() == Function.AGGREGATE && over.frame().isWhole();
            return layers.add(
                    call.with(unordered ? Over.all(over.partition()) : call.seesTies() ? over.thenBy(ties) : over));
        }
        Positions positions = new Positions(layers, over, ties);
        Expression value = call.arguments().get(0);
        return switch (call.function()) {
            case LAG, LEAD ->
                joins.nth(
                        positions,
                        value,
                        value,
                        positions.neighbour(value, call.arguments().get(1), call.function() == Function.LEAD));
            case FIRST_VALUE, LAST_VALUE -> edge(call, positions);
            case ALLOCATE -> Allocation.of(layers, value, call.arguments().get(1), over.thenBy(ties));
            default -> aggregate((Aggregate) value, positions);
        };
    }

    /** {@code first_value} or {@code last_value}. The usual frames need no join. */
    private Expression edge(WindowCall call, Positions positions) {
        Over over = call.over();
        Frame frame = over.frame();
        Expression value = call.arguments().get(0);
        Expression counted = call.skipsNulls() ? value : Logic.number(1);
        boolean last = call.function() == Function.LAST_VALUE;
        List<SortKey> order = Lists.concat(
                List.of(SortKey.ascending(Logic.isNull(counted))),
                Lists.map(positions.order(), key -> last ? key.reversed() : key));
        if (frame.isWhole()
                || (!call.skipsNulls() && frame.holdsCurrentRow() && (last ? frame.end() : frame.start()).isEmpty())) {
            return layers.first(value, over.partition(), order);
        }
        if (last && frame.isRunning()) {
            // The rows that have counted equally many values so far all want the last of them.
            return layers.first(value, Lists.concat(over.partition(), List.of(positions.end(counted))), order);
        }
        Expression place = last ? positions.end(counted) : positions.start(counted);
        return joins.nth(
                positions,
                value,
                counted,
                Logic.onlyIf(Snippet.compile("n > 0", Map.of("n", positions.size(counted))), place));
    }

    private Expression aggregate(Aggregate aggregate, Positions positions) {
        Over over = positions.over();
        Expression value = aggregate.arguments().get(0);
        if (aggregate.kind() == Aggregate.Kind.MIN || aggregate.kind() == Aggregate.Kind.MAX) {
            return over.frame().isRunning()
                    ? joins.runningExtreme(positions, aggregate)
                    : layers.first(
                            value,
                            over.partition(),
                            List.of(new SortKey(value, aggregate.kind() == Aggregate.Kind.MAX, false)));
        }
        if (aggregate.kind() == Aggregate.Kind.COUNT_DISTINCT
                && over.frame().start().isEmpty()) {
            // A frame that starts with its partition has a value if it has the first row of that value.
            Expression occurrence = layers.rowNumber(
                    Lists.concat(over.partition(), List.of(value)),
                    over.frame().isWhole() ? List.of() : positions.order());
            return positions.size(Logic.onlyIf(Logic.equal(occurrence, Logic.number(1)), value));
        }
        return joins.aggregate(positions, aggregate);
    }
}
