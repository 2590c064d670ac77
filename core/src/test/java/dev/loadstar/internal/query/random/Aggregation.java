package dev.loadstar.internal.query.random;

import dev.loadstar.internal.base.Lists;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * An aggregate's call, and its value for any rows.
 *
 * @param isRounded whether engines may differ in its last digits, so that a query keeps six places
 */
record Aggregation(String call, Kind kind, Function<List<Row>, Object> meaning, boolean isRounded) {
    /** Takes what follows the call, and the rows that it sees from a row. */
    Term over(String window, Function<Row, List<Row>> rows) {
        return new Term(
                isRounded ? "round(" + call + window + ", 6)" : call + window,
                kind,
                row -> meaning.apply(rows.apply(row)));
    }

    static Aggregation random(Kind kind, Scope scope, Dice dice) {
        Aggregation all = unfiltered(kind, scope, dice);
        if (!dice.chance(20)) {
            return all;
        }
        Term filter = new Terms(dice).condition(scope);
        return new Aggregation(
                all.call + " filter (where " + filter.text() + ")",
                kind,
                rows -> all.meaning.apply(Lists.filter(rows, filter::holds)),
                all.isRounded);
    }

    private static Aggregation unfiltered(Kind kind, Scope scope, Dice dice) {
        Terms terms = new Terms(dice);
        if (kind == Kind.QUOTIENT && dice.chance(90)) {
            return statistic(terms.of(dice.pick(Kind.INTEGER, Kind.DECIMAL, Kind.DOUBLE), scope), dice);
        }
        if (kind == Kind.INTEGER && dice.chance(45)) {
            return dice.chance(35)
                    ? new Aggregation("count(*)", kind, List::size, false)
                    : count(terms.any(scope), dice.chance(50));
        }
        Term value = terms.of(kind, scope);
        if (kind.isSummed() && dice.chance(50)) {
            return ofValues("sum(#)", value, kind, Aggregation::sum);
        }
        if (kind == Kind.TEXT && dice.chance(45)) {
            boolean distinct = dice.chance(35);
            String separator = dice.pick(", ", "", "|");
            return ofValues(
                    "string_agg(" + (distinct ? "distinct " : "") + "#, '" + separator + "')",
                    value,
                    kind,
                    values -> (distinct ? values.stream().distinct() : values.stream())
                            .map(String.class::cast)
                            .collect(Collectors.joining(separator)));
        }
        boolean greatest = dice.chance(50);
        return dice.chance(35)
                ? picked(value, new Sort(terms.any(scope), greatest, false))
                : ofValues(
                        greatest ? "max(#)" : "min(#)",
                        value,
                        kind,
                        values -> values.get(greatest ? values.size() - 1 : 0));
    }

    private static Aggregation count(Term value, boolean distinct) {
        return new Aggregation(
                "count(" + (distinct ? "distinct " : "") + value.text() + ")",
                Kind.INTEGER,
                rows -> distinct
                        ? Set.copyOf(known(value, rows)).size()
                        : known(value, rows).size(),
                false);
    }

    private static Aggregation picked(Term value, Sort by) {
        return new Aggregation(
                (by.descending() ? "max_by(" : "min_by(") + Term.list(List.of(value, by.key())) + ")",
                value.kind(),
                rows -> rows.stream()
                        .filter(row -> by.key().of(row) != null)
                        .min(Sort.by(List.of(by, new Sort(value, false, false))))
                        .map(value::of)
                        .orElse(null),
                false);
    }

    private static Aggregation statistic(Term number, Dice dice) {
        String fraction = dice.pick("0", "0.1", "0.25", "0.9", "1");
        return switch (dice.between(0, 3)) {
            case 0 ->
                ofValues("avg(#)", number, Kind.QUOTIENT, values -> sum(values).doubleValue() / values.size());
            case 1 -> ofValues("median(#)", number, Kind.QUOTIENT, values -> percentile(values, "0.5"));
            case 2 ->
                ofValues(
                        "percentile(#, " + fraction + ")",
                        number,
                        Kind.QUOTIENT,
                        values -> percentile(values, fraction));
            default ->
                new Aggregation(
                        "stddev(" + number.text() + ")", Kind.QUOTIENT, rows -> deviation(known(number, rows)), true);
        };
    }

    /** One that is NULL without a value, and otherwise a function of the values in their order. */
    private static Aggregation ofValues(String call, Term value, Kind kind, Function<List<Object>, Object> function) {
        return new Aggregation(
                call.replace("#", value.text()),
                kind,
                rows -> {
                    List<Object> values = known(value, rows);
                    return values.isEmpty() ? null : function.apply(values);
                },
                false);
    }

    private static List<Object> known(Term value, List<Row> rows) {
        return rows.stream()
                .map(value::of)
                .filter(Objects::nonNull)
                .sorted(Kind::compare)
                .toList();
    }

    private static BigDecimal sum(List<Object> numbers) {
        return numbers.stream().map(BigDecimal.class::cast).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    private static BigDecimal percentile(List<Object> numbers, String fraction) {
        BigDecimal place = new BigDecimal(fraction).multiply(BigDecimal.valueOf(numbers.size() - 1L));
        BigDecimal below = (BigDecimal) numbers.get(place.intValue());
        BigDecimal above =
                (BigDecimal) numbers.get(place.setScale(0, RoundingMode.UP).intValue());
        return below.add(above.subtract(below).multiply(place.remainder(BigDecimal.ONE)));
    }

    private static BigDecimal deviation(List<Object> numbers) {
        if (numbers.size() < 2) {
            return null;
        }
        double mean = sum(numbers).doubleValue() / numbers.size();
        double squares = numbers.stream()
                .mapToDouble(number -> Math.pow(((BigDecimal) number).doubleValue() - mean, 2))
                .sum();
        return BigDecimal.valueOf(Math.sqrt(squares / (numbers.size() - 1))).setScale(6, RoundingMode.HALF_UP);
    }
}
