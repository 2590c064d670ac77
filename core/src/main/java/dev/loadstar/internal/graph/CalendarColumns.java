package dev.loadstar.internal.graph;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** A calendar's columns, as expressions over its day. */
public final class CalendarColumns {
    /** The natural key, which is all that the other columns need. */
    public static final Column DAY = new Column("date", Type.DATE);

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
    public static Map<String, Expression> of(
            String keyColumn, Optional<Integer> fiscalYearStarts, boolean hasHolidays) {
        Map<String, Expression> columns = new LinkedHashMap<>();
        BiConsumer<String, String> add =
                (name, text) -> columns.put(name, Snippet.compile(text, Map.of("d", Input.reference(DAY))));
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
        fiscalYearStarts.ifPresent(start -> {
            String monthsIn = "(extract(month from d) + " + (12 - start) + ") % 12";
            add.accept(
                    "fiscal_year",
                    "extract(year from d) + case when " + start + " > 1 and extract(month from d) >= " + start
                            + " then 1 else 0 end");
            add.accept("fiscal_quarter", "div(" + monthsIn + ", 3) + 1");
            add.accept("fiscal_month", monthsIn + " + 1");
        });
        if (hasHolidays) {
            add.accept(IS_HOLIDAY, "false");
            add.accept(HOLIDAY, "null");
        }
        return columns;
    }

    private static String nameOf(String part, List<String> names) {
        return "split_part('" + String.join(" ", names) + "', ' ', extract(" + part + " from d))";
    }
}
