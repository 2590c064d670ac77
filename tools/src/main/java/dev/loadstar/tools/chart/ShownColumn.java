package dev.loadstar.tools.chart;

import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.metric.Heading;
import dev.loadstar.model.MetricFormat;
import dev.loadstar.query.QueryResult;
import dev.loadstar.type.Type;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column of an answer on a page.
 *
 * @param metric whether it is measured, and not grouped by
 * @param ordered whether its values follow one another in time
 */
public record ShownColumn(
        String name,
        boolean metric,
        boolean number,
        boolean ordered,
        Optional<MetricFormat> format,
        Optional<String> description) {
    private static final Pattern IDENTIFIER = Pattern.compile("(?i)(.*_)?(id|key|code|zip)");

    static ShownColumn of(Heading heading) {
        Type type = heading.type();
        return new ShownColumn(
                heading.name(),
                heading.metric(),
                type.isNumber(),
                type.hasDate() || type.equals(Type.TIME) || isPeriod(heading.name()),
                heading.format(),
                heading.description());
    }

    /** SQL does not tell metrics from groupings, so the numeric columns at the end are taken to be the metrics. */
    static List<ShownColumn> guess(QueryResult result) {
        List<ShownColumn> columns = new ArrayList<>();
        boolean metric = true;
        for (int i = result.columns().size() - 1; i >= 0; i--) {
            int index = i;
            String name = result.columns().get(i);
            List<Object> values = result.rows().stream()
                    .map(row -> row.get(index))
                    .filter(Objects::nonNull)
                    .toList();
            boolean number = values.stream().allMatch(Number.class::isInstance);
            metric &= number && !isLabel(name);
            // An engine without a type for dates gives them as text.
            boolean dated = !values.isEmpty()
                    && values.stream()
                            .allMatch(value -> value instanceof Temporal
                                    || value.toString().matches("\\d{4}-\\d\\d(-\\d\\d.*)?"));
            columns.add(
                    0,
                    new ShownColumn(name, metric, number, dated || isPeriod(name), Optional.empty(), Optional.empty()));
        }
        return columns;
    }

    /** Whether a number of this name is a period or an identifier, and no amount. */
    static boolean isLabel(String name) {
        return isPeriod(name) || IDENTIFIER.matcher(name).matches();
    }

    private static boolean isPeriod(String name) {
        return TimePart.named(name).isPresent();
    }

    /** A number that is grouped by is a name, such as a year, and gets no separators. */
    String show(Object value) {
        if (!metric || !(value instanceof Number amount) || !Double.isFinite(amount.doubleValue())) {
            return Values.format(value);
        }
        return format.map(pattern -> pattern.show(amount)).orElseGet(() -> Labels.number(amount));
    }

    Map<String, @Nullable Object> fields(QueryHints.Zero zero) {
        return Json.object(
                "name",
                name,
                "label",
                Labels.label(name),
                "metric",
                metric,
                "number",
                number,
                "ordered",
                ordered,
                "unit",
                format.map(MetricFormat::pattern).orElse(""),
                "prefix",
                format.map(MetricFormat::prefix).orElse(""),
                "suffix",
                format.map(MetricFormat::suffix).orElse(""),
                "percent",
                format.map(MetricFormat::isPercent).orElse(false),
                "description",
                description.orElse(""),
                "zero",
                zero == QueryHints.Zero.NEVER ? "" : show(0L),
                "nullIsZero",
                zero == QueryHints.Zero.ALSO_FOR_NULL);
    }
}
