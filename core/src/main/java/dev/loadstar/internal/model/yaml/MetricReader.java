package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.model.MetricFormat;
import dev.loadstar.model.Word;
import java.util.Optional;

/** Reads an entry of {@code metrics}. */
final class MetricReader {
    private MetricReader() {}

    static MetricModel read(Item entry) {
        if (!entry.isMapping()) {
            return MetricModel.derived(entry.key(), entry.expression());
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
        Optional<Word> fact = metric.word("fact");
        return new MetricModel(
                entry.key(),
                fact,
                metric.require("value", "an aggregate such as sum(amount), or an expression over other metrics")
                        .flatMap(Item::expression)
                        .filter(value -> fact.isPresent() || metric.get("fact").isEmpty()),
                metric.expression("where"),
                metric.word("last"),
                metric.words("per"),
                metric.word("each"),
                metric.parsed("format", MetricFormat::parse, MetricFormat.CHOICES),
                metric.description());
    }
}
