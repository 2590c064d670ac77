package dev.loadstar.testkit.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.answer.Answers;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.model.Question;
import dev.loadstar.model.Word;
import dev.loadstar.testkit.LargeTables;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.property.ReferenceReport.Where;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds to the reference the answers to random questions about time, totals, bridges and hierarchies. Some are marts too,
 * which the second delivery has to bring up to date.
 */
public final class ReportProperty {
    private static final int MARTS = 3;
    private static final List<String> OFFSETS =
            List.of("offset: 1 month", "offset: 1 year", "offset: 7 days", "offset: -1 month");
    private static final List<String> STRETCHES = List.of(
            "cumulative: all",
            "cumulative: year",
            "cumulative: quarter",
            "cumulative: month",
            "window: 7 days",
            "window: 2 months");
    private static final List<String> COLUMNS = List.of(
            "day.year_month",
            "day.year",
            "day.date",
            "day.weekday",
            "kind",
            "film.genre",
            "film.actor.name",
            "seller.ancestor.name",
            "seller.parent.name",
            "seller.depth");
    private static final List<Where> WHERE = List.of(
            new Where("day.year = 2024", "day", row -> Objects.equals(row.get("day.year"), 2024L)),
            new Where(
                    "day.date between '2024-02-20' and '2024-04-02'",
                    "day",
                    row -> row.get("day.date") instanceof LocalDate day
                            && day.isAfter(LocalDate.of(2024, 2, 19))
                            && day.isBefore(LocalDate.of(2024, 4, 3))),
            new Where(
                    "day.weekday in ('Monday', 'Thursday')",
                    "day",
                    row -> List.of("Monday", "Thursday").contains(row.get("day.weekday"))),
            new Where("kind <> 'a'", "", row -> row.get("kind") != null && !"a".equals(row.get("kind"))),
            new Where(
                    "film.actor.name in ('Ann', 'Bo')",
                    "film",
                    row -> List.of("Ann", "Bo").contains(row.get("film.actor.name"))),
            new Where(
                    "film.actor.name = 'Cy' or kind = 'b'",
                    "",
                    row -> "Cy".equals(row.get("film.actor.name")) || "b".equals(row.get("kind"))),
            new Where("seller.ancestor.name = 's2'", "seller", row -> "s2".equals(row.get("seller.ancestor.name"))));

    private record Asked(
            List<ReferenceMetric> metrics,
            List<String> by,
            List<Where> where,
            Optional<String> filled,
            boolean totals) {
        Question question() {
            Question question = Question.of(
                            metrics.stream().map(ReferenceMetric::name).toArray(String[]::new))
                    .withBy(by.toArray(String[]::new))
                    .withTotals(totals)
                    .withFill(filled.stream()
                            .map(column -> column.replaceFirst("[.][^.]+$", ""))
                            .toArray(String[]::new));
            for (Where condition : where) {
                question = question.andWhere(condition.text());
            }
            return question;
        }

        String saved() {
            Question question = question();
            return Json.write(Json.object(
                    "metrics",
                    texts(question.metrics()),
                    "by",
                    by,
                    "where",
                    texts(question.where()),
                    "fill",
                    texts(question.fill()),
                    "totals",
                    totals,
                    "materialize",
                    true));
        }

        private static List<String> texts(List<Word> words) {
            return Lists.map(words, Word::text);
        }
    }

    private final Target target;
    private final long seed;
    private final int questions;
    private final Random random;
    private final List<ReferenceMetric> metrics = new ArrayList<>();
    private final StringBuilder written = new StringBuilder("metrics:\n");

    public ReportProperty(Target target, long seed, int questions) {
        this.target = target;
        this.seed = seed;
        this.questions = questions;
        random = Story.random(seed);
    }

    public void check() throws Exception {
        RandomCinema star = new RandomCinema(random, seed % 3 == 1);
        defineMetrics();
        List<Asked> marts = Lists.generate(MARTS, any -> draw());
        written.append("queries:\n");
        IntStream.range(0, MARTS)
                .forEach(i -> written.append("  q" + i + ": " + marts.get(i).saved() + "\n"));
        Files.writeString(target.project().resolve("loadstar.yaml"), star.model() + written);
        if (seed % 2 == 0) {
            LargeTables.pretend(() -> build(star));
        } else {
            build(star);
        }
        for (int i = 0; i < MARTS; i++) {
            assertThat(steady(target.loadstar().sql("select * from mart_q" + i).rows()))
                    .as("mart_q%s in%n%s", i, written)
                    .containsExactlyInAnyOrderElementsOf(expected(star, marts.get(i)));
        }
        try (Answers answers = target.loadstar().answers()) {
            for (int i = 0; i < questions; i++) {
                Asked asked = draw();
                assertThat(steady(answers.to(asked.question()).fetch().rows()))
                        .as("%s%n%s%n%s", asked.saved(), asked.metrics(), star.sales)
                        .isEqualTo(expected(star, asked));
            }
        }
    }

    private void build(RandomCinema star) throws IOException {
        for (int delivery = 0; delivery < 2; delivery++) {
            star.deliver(target.project());
            target.loadstar().build();
        }
    }

    private void defineMetrics() {
        Stream.of(ReferenceMetric.Base.values()).forEach(base -> define(base.metric(), base.definition()));
        while (metrics.size() < 60) {
            ReferenceMetric inner = pick(metrics);
            String name = "m" + metrics.size();
            if (random.nextInt(6) == 0) {
                List<String> within = some(COLUMNS, random.nextInt(2));
                List<String> kept = inner.total()
                        .map(own -> Lists.filter(within, own::contains))
                        .orElse(within);
                define(
                        new ReferenceMetric(name, inner.base(), inner.steps(), Optional.of(kept)),
                        "total(" + String.join(", ", Lists.concat(List.of(inner.name()), within)) + ")");
            } else if (inner.steps().size() < 3) {
                String step = pick(inner.hasStretch() || random.nextInt(3) == 0 ? OFFSETS : STRETCHES);
                define(inner.then(name, step), "{value: " + inner.name() + ", " + step + "}");
            }
        }
    }

    private void define(ReferenceMetric metric, String definition) {
        metrics.add(metric);
        written.append("  " + metric.name() + ": " + definition + "\n");
    }

    private Asked draw() {
        List<ReferenceMetric> shown = some(metrics, 1 + random.nextInt(3));
        List<String> by = Stream.concat(
                        some(COLUMNS, random.nextInt(3)).stream(),
                        shown.stream().flatMap(metric -> metric.total().orElse(List.of()).stream()))
                .distinct()
                .toList();
        List<Where> where = some(WHERE, Math.max(0, random.nextInt(4) - 1));
        // The reference fills a role that has one column in the answer, and leaves conditions on a dimension to the
        // cases.
        Optional<String> filled = by.stream()
                .filter(column -> column.matches("(day|film)[.].*") && random.nextInt(3) == 0)
                .filter(column -> by.stream()
                                .filter(other -> other.startsWith(column.substring(0, 4)))
                                .count()
                        == 1)
                .filter(column -> where.stream()
                        .noneMatch(condition ->
                                column.startsWith(condition.role() + ".") && !ReferenceReport.isOfDay(column)))
                .findFirst();
        return new Asked(shown, by, where, filled, !by.isEmpty() && random.nextInt(4) == 0);
    }

    private static List<List<String>> expected(RandomCinema star, Asked asked) {
        return steady(new ReferenceReport(star, asked.metrics(), asked.by(), asked.where())
                .rows(asked.filled(), asked.totals()));
    }

    /** Numbers to nine places, since a mart's have the types that its engine gives them. */
    private static List<List<String>> steady(List<List<@Nullable Object>> rows) {
        return Lists.map(
                rows,
                row -> row.stream()
                        .map(value -> value instanceof Number
                                ? new BigDecimal(value.toString())
                                        .add(new BigDecimal("1e-12"))
                                        .setScale(9, RoundingMode.HALF_UP)
                                        .stripTrailingZeros()
                                        .toPlainString()
                                : String.valueOf(value))
                        .toList());
    }

    private <T> T pick(List<T> items) {
        return items.get(random.nextInt(items.size()));
    }

    private <T> List<T> some(List<T> items, int count) {
        List<T> shuffled = new ArrayList<>(items);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, count);
    }
}
