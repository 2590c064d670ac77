package dev.loadstar.model;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What is asked of the star: metrics, grouped and filtered. It is immutable, and is checked only when it is asked.
 *
 * <pre>{@code
 * Question.of("revenue", "orders").withBy("customer.city").andFilter("placed.year", Filter.Test.IN, "2024")
 * }</pre>
 *
 * @param metrics names, or {@code name=expression}
 * @param by columns or expressions, each perhaps after {@code name=}
 * @param where conditions in the model's expression language, all of which a fact's row must meet
 * @param having conditions over the metrics and the {@code by} columns
 * @param order metrics and {@code by} columns, each with an optional {@code asc} or {@code desc}
 * @param totals whether it has subtotals and a grand total
 * @param fill the roles whose members appear even without rows
 */
public record Question(
        List<Word> metrics,
        List<Word> by,
        List<Word> where,
        List<Filter> filters,
        List<Word> having,
        List<Word> order,
        Optional<Long> limit,
        Optional<Top> top,
        boolean totals,
        List<Word> fill) {
    /** What a subtotal has in a column that it sums over. */
    public static final String ALL = "(all)";

    /**
     * Keeps the best rows of each group.
     *
     * @param per some of the {@code by} columns
     * @param of the metric that ranks them, greatest first unless {@code asc} follows it; by default the first one
     * @param keepsTies whether the rows that tie with the last one stay too
     */
    public record Top(long n, List<Word> per, Optional<Word> of, boolean keepsTies) {}

    public static Question of(String... metrics) {
        return new Question(
                words(metrics),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                Optional.empty(),
                Optional.empty(),
                false,
                List.of());
    }

    /** Replaces the metrics. */
    public Question withMetrics(String... names) {
        return new Question(words(names), by, where, filters, having, order, limit, top, totals, fill);
    }

    /** Replaces the columns that it is grouped by. */
    public Question withBy(String... columns) {
        return new Question(metrics, words(columns), where, filters, having, order, limit, top, totals, fill);
    }

    /** Adds a condition. Use {@link #andFilter} for a value that someone else has typed. */
    public Question andWhere(String condition) {
        return new Question(
                metrics, by, and(where, Word.asked(condition)), filters, having, order, limit, top, totals, fill);
    }

    /** Adds a test of a column against values, which are read in the column's type and never as an expression. */
    public Question andFilter(String column, Filter.Test test, String... values) {
        return new Question(
                metrics,
                by,
                where,
                and(filters, new Filter(column, test, List.of(values))),
                having,
                order,
                limit,
                top,
                totals,
                fill);
    }

    /** Adds a condition on the rows of the answer. */
    public Question andHaving(String condition) {
        return new Question(
                metrics, by, where, filters, and(having, Word.asked(condition)), order, limit, top, totals, fill);
    }

    /** Replaces the order. */
    public Question withOrder(String... keys) {
        return new Question(metrics, by, where, filters, having, words(keys), limit, top, totals, fill);
    }

    /** Replaces the limit. */
    public Question withLimit(long rows) {
        return new Question(metrics, by, where, filters, having, order, Optional.of(rows), top, totals, fill);
    }

    /** Keeps the {@code n} rows that rank first by a metric among those that share the {@code per} columns. */
    public Question withTop(long n, String of, String... per) {
        return with(Optional.of(new Top(n, words(per), Optional.of(Word.asked(of)), false)));
    }

    /** Keeps the rows that tie with the last of its top ones too. */
    public Question keepingTies() {
        return with(top.map(best -> new Top(best.n(), best.per(), best.of(), true)));
    }

    private Question with(Optional<Top> best) {
        return new Question(metrics, by, where, filters, having, order, limit, best, totals, fill);
    }

    /** With totals, the {@code by} columns are text, and {@link #ALL} where a row stands for all of their values. */
    public Question withTotals(boolean wanted) {
        return new Question(metrics, by, where, filters, having, order, limit, top, wanted, fill);
    }

    /** Replaces the roles whose members appear even without rows. */
    public Question withFill(String... roles) {
        return new Question(metrics, by, where, filters, having, order, limit, top, totals, words(roles));
    }

    private static List<Word> words(String... texts) {
        return Stream.of(texts).map(Word::asked).toList();
    }

    private static <T> List<T> and(List<T> items, T item) {
        return Stream.concat(items.stream(), Stream.of(item)).toList();
    }
}
