package dev.loadstar.internal.model;

import dev.loadstar.model.MetricFormat;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * An entry of {@code metrics}.
 *
 * @param value empty after a mistake
 * @param rows empty for an expression over other metrics
 */
public record MetricModel(
        Word name,
        Optional<Word> value,
        Optional<Rows> rows,
        Time time,
        Optional<MetricFormat> format,
        Optional<String> description) {
    /**
     * The rows that it aggregates.
     *
     * @param table a fact or a dimension
     * @param last the calendar role whose last date alone counts
     * @param per the columns whose values each have their own last date
     * @param each the role whose members count once, or {@code row}
     * @param allocate the bridge by whose weights a row counts
     */
    public record Rows(
            Table.Kind kind,
            Word table,
            Optional<Word> where,
            Optional<Word> last,
            List<Word> per,
            Optional<Word> each,
            Optional<Word> allocate) {
        public static Rows all(Table.Kind kind, Word table) {
            return new Rows(
                    kind, table, Optional.empty(), Optional.empty(), List.of(), Optional.empty(), Optional.empty());
        }
    }

    /**
     * The days whose rows count, if they are not the group's own.
     *
     * @param along the calendar role, where neither the fact nor the question settles it
     */
    public record Time(Optional<Span> offset, Optional<Stretch> stretch, Optional<Word> along) {
        public static final Time NONE = new Time(Optional.empty(), Optional.empty(), Optional.empty());
    }

    /** So many days or months. */
    public record Span(long count, boolean ofMonths) {
        public static final Span DAY = new Span(1, false);

        public Span negated() {
            return new Span(-count, ofMonths);
        }

        /** The most days that it can have. */
        public long mostDays() {
            return Math.abs(count) * (ofMonths ? 31 : 1);
        }
    }

    /** The days up to a group's last. */
    public sealed interface Stretch {}

    public record Window(Span span) implements Stretch {}

    /** From the start of the period that has that day. */
    public enum Cumulative implements Stretch {
        ALL,
        YEAR,
        QUARTER,
        MONTH,
        WEEK,
        FISCAL_YEAR,
        RETAIL_YEAR;

        /** The calendar's column that tells its periods apart, if the day alone does not. */
        public Optional<String> column() {
            return switch (this) {
                case ALL, YEAR, QUARTER, MONTH -> Optional.empty();
                case WEEK -> Optional.of("week_start");
                case FISCAL_YEAR, RETAIL_YEAR -> Optional.of(name().toLowerCase(Locale.ROOT));
            };
        }
    }

    /** An expression over other metrics, with no options. */
    public static MetricModel derived(Word name, Optional<Word> value) {
        return new MetricModel(name, value, Optional.empty(), Time.NONE, Optional.empty(), Optional.empty());
    }
}
