package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.model.QueryModel;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.model.Question;
import dev.loadstar.model.Word;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads an entry of {@code queries}. */
final class SavedQueryReader {
    private enum Ties {
        BREAK,
        KEEP
    }

    private SavedQueryReader() {}

    static SavedQuery read(Item entry, SelectReader selects) {
        Options query = entry.options(
                "metrics",
                "by",
                "where",
                "having",
                "order",
                "limit",
                "top",
                "totals",
                "fill",
                "select",
                "file",
                "sql",
                "chart",
                "materialize");
        Optional<QueryModel> sql = query.get("sql").map(ByBackend::query);
        Optional<String> written = Stream.of("sql", "select", "file")
                .filter(key -> query.get(key).isPresent())
                .findFirst();
        written.ifPresent(key -> query.refuse(
                "`" + key + "`", "metrics", "by", "where", "having", "order", "limit", "top", "totals", "fill"));
        if (sql.isPresent()) {
            query.refuse("`sql`", "select", "file");
        }
        return new SavedQuery(
                entry.key(),
                written.isPresent() ? Optional.empty() : question(query),
                sql.isPresent() ? Optional.empty() : selects.read(query),
                sql,
                query.choice("chart", SavedQuery.Chart.class),
                query.flag("materialize"),
                query.description());
    }

    private static Optional<Question> question(Options query) {
        List<Word> metrics = query.words("metrics");
        query.require("metrics", "the metrics to show; or write the query in `select`")
                .filter(item -> item.items().isEmpty())
                .ifPresent(item -> item.mistake("`metrics` needs at least one metric."));
        Question question = new Question(
                metrics,
                query.words("by"),
                conditions(query, "where"),
                List.of(),
                conditions(query, "having"),
                query.words("order"),
                query.get("limit").flatMap(item -> count(item, 0)),
                query.get("top").flatMap(SavedQueryReader::top),
                query.flag("totals"),
                query.words("fill"));
        return metrics.isEmpty() ? Optional.empty() : Optional.of(question);
    }

    private static List<Word> conditions(Options query, String key) {
        return query.items(key).stream()
                .flatMap(item -> item.expression().stream())
                .toList();
    }

    private static Optional<Question.Top> top(Item item) {
        Options top = item.options("n", "per", "of", "ties");
        boolean keepsTies = top.is("ties", Ties.KEEP);
        List<Word> per = top.words("per");
        Optional<Word> of = top.word("of");
        return top.require("n", "how many rows of each group to keep")
                .flatMap(n -> count(n, 1))
                .map(n -> new Question.Top(n, per, of, keepsTies));
    }

    private static Optional<Long> count(Item item, long least) {
        return item.parsed(Item.whole(18, least, Long.MAX_VALUE), "a whole number, " + least + " or more");
    }
}
