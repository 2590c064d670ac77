package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.model.MetricFormat;
import dev.loadstar.model.Word;
import java.util.List;
import java.util.Optional;

/** Reads an entry of {@code metrics}. */
final class MetricReader {
    private MetricReader() {}

    static MetricModel read(Item entry) {
        if (!entry.isMapping()) {
            return new MetricModel(
                    entry.key(),
                    Optional.empty(),
                    entry.expression(),
                    Optional.empty(),
                    Optional.empty(),
                    List.of(),
                    Optional.empty(),
                    Optional.empty(),
                    Optional.empty());
        }
        Options metric = entry.options("fact", "value", "where", "last", "per", "each", "format");
        if (metric.get("where").isPresent() || metric.get("last").isPresent()) {
            metric.require("fact", "the fact whose rows `where` and `last` narrow");
        } else if (metric.get("each").isPresent()) {
            metric.require("fact", "the fact whose rows `each` counts. A metric over other metrics takes theirs");
        }
        if (metric.get("per").isPresent()) {
            metric.require("last", "the calendar role whose last date is taken for each value of `per`");
        }
        Optional<Word> fact = metric.get("fact").flatMap(Item::word);
        return new MetricModel(
                entry.key(),
                fact,
                metric.require("value", "an aggregate such as sum(amount), or an expression over other metrics")
                        .flatMap(Item::expression)
                        .filter(value -> fact.isPresent() || metric.get("fact").isEmpty()),
                metric.get("where").flatMap(Item::expression),
                metric.get("last").flatMap(Item::word),
                metric.words("per"),
                metric.get("each").flatMap(Item::word),
                metric.get("format").flatMap(item -> item.parsed(MetricFormat::parse, MetricFormat.CHOICES)),
                metric.description());
    }
}
