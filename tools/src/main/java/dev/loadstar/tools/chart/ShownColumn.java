package dev.loadstar.tools.chart;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.metric.Heading;
import dev.loadstar.model.MetricFormat;
import dev.loadstar.query.QueryResult;
import dev.loadstar.type.Type;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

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

    /** SQL does not tell which columns are measured: those are taken to be the numbers that it ends with. */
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
            metric &= number && !isPeriod(name) && !IDENTIFIER.matcher(name).matches();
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

    Map<String, Object> fields(QueryHints.Zero zero) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("name", name);
        fields.put("label", Labels.label(name));
        fields.put("metric", metric);
        fields.put("number", number);
        fields.put("ordered", ordered);
        fields.put("unit", format.map(MetricFormat::pattern).orElse(""));
        fields.put("prefix", format.map(MetricFormat::prefix).orElse(""));
        fields.put("suffix", format.map(MetricFormat::suffix).orElse(""));
        fields.put("percent", format.map(MetricFormat::isPercent).orElse(false));
        fields.put("description", description.orElse(""));
        fields.put("zero", zero == QueryHints.Zero.NEVER ? "" : show(0L));
        fields.put("nullIsZero", zero == QueryHints.Zero.ALSO_FOR_NULL);
        return fields;
    }
}
