package dev.loadstar.internal.graph.calendar;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.model.DimensionModel;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.DayOfWeek;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** A calendar's columns, as expressions over its day. */
public final class CalendarColumns {
    /** The natural key, which is all that the other columns need. */
    public static final Column DAY = new Column("date", Type.DATE);

    public static final String WEEK_START = "week_start";
    public static final String IS_HOLIDAY = "is_holiday";
    public static final String HOLIDAY = "holiday";

    private static final List<String> MONTHS = List.of(
            "January",
            "February",
            "March",
            "April",
            "May",
            "June",
            "July",
            "August",
            "September",
            "October",
            "November",
            "December");
    private static final List<String> WEEKDAYS =
            List.of("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday");

    private CalendarColumns() {}

    /** The key, then the columns, by name. */
    public static Map<String, Expression> of(String keyColumn, DimensionModel.Days days, Expression day) {
        Map<String, Expression> columns = new LinkedHashMap<>();
        BiConsumer<String, String> add = (name, text) -> columns.put(name, Snippet.compile(text, Map.of("d", day)));
        add.accept(keyColumn, "extract(year from d) * 10000 + extract(month from d) * 100 + extract(day from d)");
        add.accept(DAY.name(), "d");
        add.accept("year", "extract(year from d)");
        add.accept("quarter", "extract(quarter from d)");
        add.accept("month", "extract(month from d)");
        add.accept("month_name", nameOf("month", MONTHS));
        add.accept("year_month", "substr(cast(d as text), 1, 7)");
        add.accept("day", "extract(day from d)");
        add.accept("weekday", nameOf("isodow", WEEKDAYS));
        add.accept("weekday_number", "extract(isodow from d)");
        add.accept("iso_year", "extract(isoyear from d)");
        add.accept("iso_week", "extract(week from d)");
        add.accept("is_weekend", "extract(isodow from d) >= 6");
        days.fiscalYearStarts().ifPresent(start -> {
            String monthsIn = "(extract(month from d) + " + (12 - start) + ") % 12";
            add.accept(
                    "fiscal_year",
                    "extract(year from d) + case when " + start + " > 1 and extract(month from d) >= " + start
                            + " then 1 else 0 end");
            add.accept("fiscal_quarter", "div(" + monthsIn + ", 3) + 1");
            add.accept("fiscal_month", monthsIn + " + 1");
        });
        if (days.holidays().isPresent()) {
            add.accept(IS_HOLIDAY, "false");
            add.accept(HOLIDAY, "null");
        }
        // These come last, where a warehouse that was built without them gets them too.
        add.accept(WEEK_START, "date_add('day', -" + daysIntoWeek(days.weekStarts()) + ", d)");
        add.accept("year_quarter", "substr(cast(d as text), 1, 4) || '-Q' || extract(quarter from d)");
        days.retail()
                .ifPresent(retail -> columns.putAll(RetailYear.columns(
                        retail,
                        Snippet.compile(
                                "date_add('day', 3 - " + daysIntoWeek(days.weekStarts()) + ", d)", Map.of("d", day)))));
        return columns;
    }

    private static String daysIntoWeek(DayOfWeek start) {
        return "((extract(isodow from d) + " + (7 - start.getValue()) + ") % 7)";
    }

    /** Whether a table's columns are those of a calendar that loadstar has generated, in any release. */
    public static boolean areAmong(Collection<String> names) {
        return names.containsAll(List.of(
                DAY.name(),
                "year",
                "quarter",
                "month",
                "month_name",
                "year_month",
                "day",
                "weekday",
                "weekday_number",
                "iso_year",
                "iso_week",
                "is_weekend"));
    }

    /** The column that makes a dimension a calendar: the one that the model names, or else a key that is one date. */
    public static Optional<String> dayOf(Table dimension, Optional<Word> named) {
        return named.map(Word::text)
                .or(() -> dimension.naturalKey().stream()
                        .findFirst()
                        .filter(any -> dimension.naturalKey().size() == 1))
                .filter(name -> dimension.columns().contains(new Column(name, Type.DATE))
                        && dimension.uniqueKey().equals(dimension.naturalKey()));
    }

    /** For a column of names, the number that puts them in order, as a snippet over the calendar's columns. */
    public static Optional<String> orderOf(String column, DimensionModel.Days days) {
        return switch (column) {
            case "month_name" -> Optional.of("month");
            case "weekday" ->
                Optional.of("(weekday_number + " + (7 - days.weekStarts().getValue()) + ") % 7");
            default -> Optional.empty();
        };
    }

    /** Whether all days that share a value of one column share that of another. */
    public static boolean decides(String column, String other) {
        return switch (column) {
            case "year_month" ->
                other.matches("year|quarter|month|month_name|year_quarter|fiscal_(year|quarter|month)");
            case "year_quarter" -> other.matches("year|quarter");
            case "month", "month_name" -> other.matches("quarter|month|month_name|fiscal_(quarter|month)");
            case WEEK_START -> other.matches("retail_(year|quarter|period|week)");
            case "retail_week", "retail_period" -> other.matches("retail_(quarter|period)");
            default -> false;
        };
    }

    private static String nameOf(String part, List<String> names) {
        return "split_part('" + String.join(" ", names) + "', ' ', extract(" + part + " from d))";
    }
}
