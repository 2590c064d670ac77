package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.internal.model.MetricModel.Span;
import dev.loadstar.model.MetricFormat;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads an entry of {@code metrics}. */
final class MetricReader {
    private static final Pattern SPAN = Pattern.compile("(?i)(-?[1-9][0-9]{0,4}) *(day|week|month|quarter|year)s?");
    private static final int MOST_YEARS = 100;

    private MetricReader() {}

    static MetricModel read(Item entry) {
        if (!entry.isMapping()) {
            return MetricModel.derived(entry.key(), entry.expression());
        }
        Options metric = entry.options(
                "fact",
                "dimension",
                "value",
                "where",
                "last",
                "per",
                "each",
                "allocate",
                "offset",
                "cumulative",
                "window",
                "along",
                "format");
        String of = metric.get("dimension").isPresent() ? "dimension" : "fact";
        if (of.equals("dimension")) {
            metric.refuse("`dimension`", "fact");
        }
        if (metric.get("where").isPresent() || metric.get("last").isPresent()) {
            metric.require(of, "the fact whose rows `where` and `last` narrow");
        } else if (metric.get("each").isPresent() || metric.get("allocate").isPresent()) {
            metric.require(
                    of,
                    "the fact whose rows `" + (metric.has("each") ? "each" : "allocate")
                            + "` counts. A metric over other metrics takes theirs");
        }
        if (metric.get("per").isPresent()) {
            metric.require("last", "the calendar role whose last date is taken for each value of `per`");
        }
        Optional<Word> each = metric.word("each");
        if (metric.get("allocate").isPresent()
                && each.filter(role -> !role.text().equals("row")).isPresent()) {
            metric.refuse("`allocate`", "each");
        }
        Optional<Word> table = metric.word(of);
        return new MetricModel(
                entry.key(),
                metric.require("value", "an aggregate such as sum(amount), or an expression over other metrics")
                        .flatMap(Item::expression)
                        .filter(value -> table.isPresent() || metric.get(of).isEmpty()),
                table.map(name -> new MetricModel.Rows(
                        of.equals("fact") ? Table.Kind.FACT : Table.Kind.DIMENSION,
                        name,
                        metric.expression("where"),
                        metric.word("last"),
                        metric.words("per"),
                        each,
                        metric.word("allocate"))),
                time(metric),
                metric.parsed("format", MetricFormat::parse, MetricFormat.CHOICES),
                metric.description());
    }

    private static MetricModel.Time time(Options metric) {
        if (metric.get("cumulative").isPresent()) {
            metric.refuse("`cumulative`", "window");
        }
        if (Stream.of("offset", "cumulative", "window").noneMatch(metric::has)) {
            metric.mistake(
                    "along",
                    "`along` names the calendar role of `offset`, `cumulative` or `window`, and this metric has none of them.");
        }
        String spans = "a number of days, weeks, months, quarters or years, such as 7 days, of at most " + MOST_YEARS
                + " years";
        Optional<MetricModel.Stretch> window = metric.parsed(
                        "window", text -> span(text).filter(days -> days.count() > 0), spans)
                .map(MetricModel.Window::new);
        return new MetricModel.Time(
                metric.parsed("offset", MetricReader::span, spans),
                window.or(() -> metric.choice("cumulative", MetricModel.Cumulative.class)),
                metric.word("along"));
    }

    private static Optional<Span> span(String text) {
        Matcher parts = SPAN.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        long count = Long.parseLong(parts.group(1));
        Span span = switch (parts.group(2).toLowerCase(Locale.ROOT)) {
            case "day" -> new Span(count, false);
            case "week" -> new Span(7 * count, false);
            case "month" -> new Span(count, true);
            case "quarter" -> new Span(3 * count, true);
            default -> new Span(12 * count, true);
        };
        return Optional.of(span).filter(any -> Math.abs(span.count()) <= (span.ofMonths() ? 12L : 366L) * MOST_YEARS);
    }
}
