package dev.loadstar.internal.graph.calendar;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.model.DimensionModel;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The columns of a year of whole weeks. It starts with the week whose middle day is the first to be in its month. */
final class RetailYear {
    private static final int WEEKS_IN_A_QUARTER = 13;

    private RetailYear() {}

    /** Takes the fourth day of the day's week. */
    static Map<String, Expression> columns(DimensionModel.Retail retail, Expression middle) {
        Expression year = Snippet.compile(
                "extract(year from date_add('month', " + (1 - retail.month()) + ", middle))", Map.of("middle", middle));
        Expression week = Snippet.compile(
                "div(date_diff('day', make_date(year, " + retail.month() + ", 1), middle), 7) + 1",
                Map.of("year", year, "middle", middle));
        Map<String, Expression> columns = new LinkedHashMap<>();
        columns.put("retail_year", year);
        columns.put(
                "retail_quarter",
                Snippet.compile("least(4, div(week - 1, " + WEEKS_IN_A_QUARTER + ") + 1)", Map.of("week", week)));
        columns.put(
                "retail_period",
                Snippet.compile(
                        "cast(substr('" + periodsByWeek(retail) + "', 2 * week - 1, 2) as integer)",
                        Map.of("week", week)));
        columns.put("retail_week", week);
        return columns;
    }

    /** Two digits for each week. The 53rd joins the last period. */
    private static String periodsByWeek(DimensionModel.Retail retail) {
        return IntStream.range(0, 12)
                        .mapToObj(period -> String.format(Locale.ROOT, "%02d", period + 1)
                                .repeat(retail.weeks().get(period % 3)))
                        .collect(Collectors.joining())
                + "12";
    }
}
