package dev.loadstar.internal.query.rewrite;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.query.Frame;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** The windows that need other rows' values in a way that no plain window gives. Each joins the rows to themselves by position. */
final class FrameJoins {
    private static final int BLOCK = 128;

    private final Parts parts;
    private final Layers layers;

    /** Each takes the rows so far, and a use of them as they were before any join. */
    private final List<BiFunction<Rel, Rel.Shared, Rel>> joins = new ArrayList<>();

    FrameJoins(Parts parts, Layers layers) {
        this.parts = parts;
        this.layers = layers;
    }

    Rel rows() {
        if (joins.isEmpty()) {
            return layers.rows();
        }
        Rel.Shared all = parts.share(layers.rows());
        Rel rows = all;
        for (BiFunction<Rel, Rel.Shared, Rel> join : joins) {
            rows = join.apply(rows, all);
        }
        return rows;
    }

    /** A value in the counted row at some position, or NULL if there is none. */
    Expression nth(Positions positions, Expression value, Expression counted, Expression position) {
        List<Expression> partition = positions.over().partition();
        List<Expression> found = Lists.concat(partition, List.of(positions.own(counted)));
        Reference result = parts.column("value", value.type());
        joins.add((rows, all) -> {
            Rel candidates = new Rel.Filter(all, List.of(Logic.not(Logic.isNull(counted))));
            return lookUp(
                    rows,
                    Lists.concat(partition, List.of(position)),
                    candidates,
                    found,
                    Map.of(result, Aggregate.extreme(Aggregate.Kind.MAX, value)));
        });
        return result;
    }

    /** Each frame is joined to its rows and grouped. Rows are put in buckets as wide as the widest frame, so a frame is compared with two of those only. */
    Expression aggregate(Positions positions, Aggregate aggregate) {
        List<Expression> partition = positions.over().partition();
        Reference result = parts.column("value", aggregate.type());
        if (positions.over().frame().isWhole()) {
            joins.add((rows, all) -> lookUp(rows, partition, all, partition, Map.of(result, aggregate)));
            return result;
        }
        Expression any = Logic.number(1);
        Reference place = positions.own(any);
        Reference width =
                layers.first(positions.size(any), partition, List.of(SortKey.descending(positions.size(any))));
        List<Expression> frame = Lists.concat(partition, List.of(positions.start(any), positions.end(any), width));
        joins.add((rows, all) -> {
            Map<Reference, Expression> keys = Maps.by(frame, key -> parts.column("frame", key.type()));
            List<Expression> named = List.copyOf(keys.keySet());
            int at = partition.size();
            Reference shift = parts.column("shift", Type.INTEGER);
            Rel twice = new Rel.Join(
                    Rel.Join.Kind.INNER,
                    all,
                    new Rel.Rows(List.of(shift), List.of(List.of(Logic.number(0)), List.of(any))),
                    List.of());
            Reference bucket = parts.column("bucket", Type.INTEGER);
            Map<String, Expression> names = Map.of(
                    "first",
                    named.get(at),
                    "last",
                    named.get(at + 1),
                    "span",
                    named.get(at + 2),
                    "place",
                    place,
                    "width",
                    width,
                    "shift",
                    shift,
                    "bucket",
                    bucket);
            Rel members = new Rel.Compute(twice, Map.of(bucket, Snippet.compile("div(place, width) - shift", names)));
            List<Expression> on = Lists.concat(
                    Lists.generate(at, i -> Logic.same(named.get(i), partition.get(i))),
                    Logic.conjuncts(
                            Snippet.compile("div(first, span) = bucket and place between first and last", names)));
            Rel pairs = new Rel.Join(Rel.Join.Kind.INNER, new Rel.Group(all, keys, Map.of()), members, on);
            return lookUp(rows, frame, pairs, named, Map.of(result, aggregate));
        });
        return result;
    }

    /**
     * A running {@code min} or {@code max} for an engine that reads each row's frame again. Rows are put in blocks, so that a row
     * reads only its own block, and looks up the result of those before.
     */
    Expression runningExtreme(Positions positions, Aggregate extreme) {
        Over over = positions.over();
        Over ordered = over.frame().countsRows() ? over.thenBy(positions.ties()) : over;
        Expression block = Snippet.compile("div(last, " + BLOCK + ")", Map.of("last", positions.end(Logic.number(1))));
        List<Expression> keys = Lists.concat(over.partition(), List.of(block));
        Reference within = layers.add(WindowCall.of(extreme, new Over(keys, ordered.order(), over.frame())));
        Reference before = parts.column("before", extreme.type());
        joins.add((rows, all) -> {
            Map<Reference, Expression> named = Maps.by(keys, key -> parts.column("block", key.type()));
            List<Expression> columns = List.copyOf(named.keySet());
            Reference ofBlock = parts.column("value", extreme.type());
            Layers blocks = new Layers(parts, new Rel.Group(all, named, Map.of(ofBlock, extreme)));
            Over earlier = new Over(
                    columns.subList(0, columns.size() - 1),
                    List.of(SortKey.ascending(columns.get(columns.size() - 1))),
                    new Frame(true, Optional.empty(), Optional.of(BigDecimal.ONE.negate())));
            Reference soFar = blocks.add(WindowCall.of(Aggregate.extreme(extreme.kind(), ofBlock), earlier));
            return lookUp(rows, keys, blocks.rows(), columns, Map.of(before, Aggregate.extreme(extreme.kind(), soFar)));
        });
        return new Expression.Call(
                extreme.kind() == Aggregate.Kind.MIN ? Operator.LEAST : Operator.GREATEST,
                List.of(within, before),
                extreme.type());
    }

    /** Gives each row the aggregates of those others whose keys have its wanted values. */
    private Rel lookUp(
            Rel rows,
            List<Expression> wanted,
            Rel others,
            List<Expression> keys,
            Map<Reference, Aggregate> aggregates) {
        Map<Reference, Expression> named = Maps.by(keys, key -> parts.column("key", key.type()));
        List<Reference> columns = List.copyOf(named.keySet());
        List<Expression> on = Lists.generate(wanted.size(), i -> Logic.same(wanted.get(i), columns.get(i)));
        return GroupJoin.of(rows, new Rel.Group(others, named, aggregates), on, parts);
    }
}
