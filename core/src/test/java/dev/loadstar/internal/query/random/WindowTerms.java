package dev.loadstar.internal.query.random;

import dev.loadstar.internal.base.Lists;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One random window function. Each row's value is worked out by itself, from its sorted partition. */
final class WindowTerms {
    /** A row's partition in order, and its place there. */
    private record Seen(List<Row> rows, int place) {}

    private final Dice dice;
    private final Scope scope;
    private final Terms terms;
    private final List<Term> partition;
    private final List<Sort> order;

    WindowTerms(Dice dice, Scope scope) {
        this.dice = dice;
        this.scope = scope;
        terms = new Terms(dice);
        partition = dice.several(0, dice.pick(0, 1, 1, 2), () -> terms.key(scope));
        order = dice.several(dice.pick(0, 1, 1), 2, () -> Sort.random(terms.key(scope), dice));
    }

    Term of(Kind kind) {
        if (kind == Kind.INTEGER && dice.chance(30)) {
            return position();
        }
        if ((kind == Kind.INTEGER || kind == Kind.DECIMAL) && dice.chance(20)) {
            return allocation(kind);
        }
        if (dice.chance(20)) {
            return neighbour(terms.of(kind, scope));
        }
        RandomFrame frame = RandomFrame.random(order, scope, dice);
        Aggregation call = dice.chance(30) ? edge(terms.of(kind, scope)) : Aggregation.random(kind, scope, dice);
        return call.over(window(partition, frame.order(), frame.text()), row -> {
            Seen seen = seen(row, partition, frame.order());
            return frame.rows(seen.rows, seen.place);
        });
    }

    private static String window(List<Term> keys, List<Sort> sorts, String frame) {
        return " over ("
                + ((keys.isEmpty() ? "" : "partition by " + Term.list(keys)) + Sort.clause(sorts) + frame).strip()
                + ")";
    }

    private Seen seen(Row row, List<Term> keys, List<Sort> sorts) {
        dice.work(row.all().size());
        List<Object> own = row.values(keys);
        List<Integer> places = IntStream.range(0, row.all().size())
                .boxed()
                .filter(i -> row.all().get(i).values(keys).equals(own))
                .sorted(Comparator.comparing(row.all()::get, Sort.by(sorts)))
                .toList();
        return new Seen(Lists.map(places, row.all()::get), places.indexOf(row.place()));
    }

    private Term unframed(String call, Kind kind, Function<Seen, Object> meaning) {
        return new Term(call + window(partition, order, ""), kind, row -> meaning.apply(seen(row, partition, order)));
    }

    private Term position() {
        Function<Seen, Stream<List<Object>>> before = seen -> seen.rows.stream()
                .filter(row -> Sort.by(order).compare(row, seen.rows.get(seen.place)) < 0)
                .map(row -> row.values(Lists.map(order, Sort::key)));
        int buckets = dice.pick(1, 2, 3, 20);
        return switch (dice.between(0, 3)) {
            case 0 -> unframed("row_number()", Kind.INTEGER, seen -> seen.place + 1);
            case 1 ->
                unframed("rank()", Kind.INTEGER, seen -> before.apply(seen).count() + 1);
            case 2 ->
                unframed(
                        "dense_rank()",
                        Kind.INTEGER,
                        seen -> before.apply(seen).distinct().count() + 1);
            // Rows are dealt out like cards, which gives each bucket its size.
            default ->
                unframed(
                        "ntile(" + buckets + ")",
                        Kind.INTEGER,
                        seen -> IntStream.range(0, seen.rows.size())
                                .map(i -> i % buckets + 1)
                                .sorted()
                                .toArray()[seen.place]);
        };
    }

    private Term neighbour(Term value) {
        int step = dice.pick(-1, 1);
        boolean skips = dice.chance(40);
        int rows = dice.pick(1, 1, 1, 2, 3, 0);
        Optional<Term> otherwise = dice.chance(30) ? Optional.of(terms.of(value.kind(), scope)) : Optional.empty();
        String arguments = value.text()
                + (rows == 1 && otherwise.isEmpty() ? "" : ", " + rows)
                + otherwise.map(term -> ", " + term.text()).orElse("");
        return unframed(call(step < 0 ? "lag" : "lead", arguments, skips), value.kind(), seen -> {
            int place = seen.place;
            for (int left = rows; left > 0; ) {
                place += step;
                if (place < 0 || place == seen.rows.size()) {
                    return otherwise
                            .map(term -> term.of(seen.rows.get(seen.place)))
                            .orElse(null);
                }
                left -= skips && value.of(seen.rows.get(place)) == null ? 0 : 1;
            }
            return value.of(seen.rows.get(place));
        });
    }

    private Aggregation edge(Term value) {
        boolean last = dice.chance(50);
        boolean skips = dice.chance(50);
        return new Aggregation(
                call(last ? "last_value" : "first_value", value.text(), skips),
                value.kind(),
                frame -> {
                    List<Row> rows = Lists.filter(frame, row -> !skips || value.of(row) != null);
                    return rows.isEmpty() ? null : value.of(rows.get(last ? rows.size() - 1 : 0));
                },
                false);
    }

    private String call(String function, String arguments, boolean skips) {
        return function + "(" + arguments + (skips ? dice.pick(" ignore nulls)", ") ignore nulls") : ")");
    }

    /** The total is one of the partition's keys, so that its rows agree in it. */
    private Term allocation(Kind kind) {
        Term written = dice.chance(60) ? kind.literal(dice) : terms.of(kind, scope);
        List<Term> keys = Lists.concat(partition, List.of(written));
        Term weight = terms.of(dice.pick(Kind.INTEGER, Kind.DECIMAL), scope);
        String total = kind == Kind.INTEGER ? written.text() : "cast(" + written.text() + " as decimal(12,2))";
        return new Term("allocate(" + total + ", " + weight.text() + ")" + window(keys, order, ""), kind, row -> {
            if (!(written.of(row) instanceof BigDecimal amount)) {
                return null;
            }
            Seen seen = seen(row, keys, order);
            long[] weights = seen.rows.stream()
                    .mapToLong(one -> weight.of(one) instanceof BigDecimal number
                            ? number.movePointRight(2).longValueExact()
                            : 0)
                    .toArray();
            int scale = kind.type().scale();
            return BigDecimal.valueOf(split(amount.movePointRight(scale).longValueExact(), weights)[seen.place], scale);
        });
    }

    private static long[] split(long total, long[] given) {
        long[] weights = LongStream.of(given).sum() == 0
                ? LongStream.of(given).map(any -> 1).toArray()
                : given;
        long sum = LongStream.of(weights).sum();
        long[] shares =
                LongStream.of(weights).map(weight -> total * weight / sum).toArray();
        long left = total - LongStream.of(shares).sum();
        IntStream.range(0, weights.length)
                .boxed()
                .sorted(Comparator.comparingDouble(
                        i -> 0.0 + -Long.signum(left) * (double) (total * weights[i] % sum) / sum))
                .limit(Math.abs(left))
                .forEach(i -> shares[i] += Long.signum(left));
        return shares;
    }
}
