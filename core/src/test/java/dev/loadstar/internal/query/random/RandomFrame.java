package dev.loadstar.internal.query.random;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A window's order and frame, as text and as a test of each row. */
record RandomFrame(List<Sort> order, String text, Bound start, Bound end) {
    /** Tells by its sign whether a row of a sorted partition lies before one end of the current row's frame, on it or after it. */
    private interface Bound {
        int side(List<Row> rows, int current, int other);
    }

    private static final Bound ANY = (rows, current, other) -> 0;

    List<Row> rows(List<Row> partition, int current) {
        return IntStream.range(0, partition.size())
                .filter(i -> start.side(partition, current, i) >= 0 && end.side(partition, current, i) <= 0)
                .mapToObj(partition::get)
                .toList();
    }

    static RandomFrame random(List<Sort> order, Scope scope, Dice dice) {
        Comparator<Row> comparator = Sort.by(order);
        Bound peers = (rows, current, other) -> comparator.compare(rows.get(other), rows.get(current));
        return switch (dice.between(0, 9)) {
            case 0, 1 -> new RandomFrame(order, "", ANY, peers);
            case 2 -> between(order, "range", 0, n -> "", n -> peers, dice);
            case 3, 4, 5 ->
                between(order, "rows", 3, n -> "" + n, n -> (rows, current, other) -> other - current - n, dice);
            default ->
                range(
                        Sort.random(
                                new Terms(dice)
                                        .of(
                                                dice.pick(
                                                        Kind.INTEGER,
                                                        Kind.DECIMAL,
                                                        Kind.DOUBLE,
                                                        Kind.DATE,
                                                        Kind.DATE,
                                                        Kind.TIME,
                                                        Kind.TIMESTAMP),
                                                scope),
                                dice),
                        dice);
        };
    }

    private static RandomFrame range(Sort sort, Dice dice) {
        Kind kind = sort.key().kind();
        if (kind.isSummed()) {
            BigDecimal step = new BigDecimal(dice.pick("1", "1", "0.5", "1.25"));
            return range(
                    sort,
                    n -> step.multiply(BigDecimal.valueOf(n)).toPlainString(),
                    (key, n) -> ((BigDecimal) key).add(step.multiply(BigDecimal.valueOf(n))),
                    dice);
        }
        String unit = kind == Kind.TIME
                ? dice.pick("hour", "minute")
                : dice.pick("day", "day", "month", "month", "year", "hour");
        long step = unit.equals("minute") || (unit.equals("day") && dice.chance(30)) ? 30 : 1;
        ChronoUnit units = ChronoUnit.valueOf(unit.toUpperCase(Locale.ROOT) + "S");
        return range(
                sort,
                n -> "interval '" + n * step + "' " + unit,
                (key, n) -> moment(key).plus(n * step, units),
                dice);
    }

    /** A row whose key is NULL is at no distance from its peers, and beyond any distance from the others. */
    private static RandomFrame range(
            Sort sort, IntFunction<String> distance, BiFunction<Object, Integer, Object> moved, Dice dice) {
        IntFunction<Bound> bound = n -> (rows, current, other) -> {
            Object from = sort.key().of(rows.get(current));
            Object key = sort.key().of(rows.get(other));
            return sort.compare(
                    key == null ? null : moved.apply(key, 0),
                    from == null ? null : moved.apply(from, sort.descending() ? -n : n));
        };
        return between(List.of(sort), "range", 2, distance, bound, dice);
    }

    private static LocalDateTime moment(Object key) {
        if (key instanceof LocalDate date) {
            return date.atStartOfDay();
        }
        return key instanceof LocalTime time ? LocalDate.EPOCH.atTime(time) : (LocalDateTime) key;
    }

    private static RandomFrame between(
            List<Sort> order,
            String unit,
            int farthest,
            IntFunction<String> distance,
            IntFunction<Bound> bound,
            Dice dice) {
        int one = dice.between(-farthest, farthest);
        int other = dice.chance(30) ? 0 : dice.between(-farthest, farthest);
        int first = Math.min(one, other);
        int last = Math.max(one, other);
        IntFunction<String> written = n -> n == 0 && (farthest == 0 || dice.chance(85))
                ? "current row"
                : distance.apply(Math.abs(n)) + (n > 0 ? " following" : " preceding");
        boolean fromFirst = dice.chance(30);
        boolean toLast = dice.chance(25);
        String start = fromFirst ? "unbounded preceding" : written.apply(first);
        String end = toLast ? "unbounded following" : written.apply(last);
        return new RandomFrame(
                order,
                " " + unit
                        + (end.equals("current row") && dice.chance(50)
                                ? " " + start
                                : " between " + start + " and " + end),
                fromFirst ? ANY : bound.apply(first),
                toLast ? ANY : bound.apply(last));
    }
}
