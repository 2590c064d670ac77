package dev.loadstar.testkit.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.answer.Answer;
import dev.loadstar.answer.Answers;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.model.Filter;
import dev.loadstar.model.Question;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.property.ReferenceAnswer.Condition;
import dev.loadstar.testkit.property.ReferenceAnswer.Rank;
import dev.loadstar.testkit.property.ReferenceAnswer.SortKey;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds a random star, and holds the answers to random questions to the reference. */
public final class QuestionProperty {
    private static final int QUESTIONS = 100;

    /** Only these rank and filter: two doubles that tie in one order of arithmetic may not in another. */
    private static final List<String> EXACT = List.of(
            "revenue",
            "sales",
            "kinds",
            "first_kind",
            "unpaid",
            "northern",
            "counts",
            "on_hand",
            "worth",
            "margin",
            "held",
            "empty",
            "stocked",
            "space",
            "paid_space",
            "x_space",
            "row_space",
            "letters",
            "regions");

    private static final List<String> METRICS =
            Stream.concat(EXACT.stream(), Stream.of("mean", "cover")).toList();
    private static final List<String> COLUMNS =
            List.of("shop.id", "shop.size", "shop.region.name", "day.date", "day.month", "kind", "paid", "amount");
    private static final List<Condition> WHERE = List.of(
            new Condition("shop.id", "a"),
            new Condition("shop.size", 1L),
            new Condition("shop.size", null),
            new Condition("shop.region.name", "North"),
            new Condition("day.date", LocalDate.of(2025, 1, 31)),
            new Condition("day.month", null),
            new Condition("kind", "o'k"),
            new Condition("units", 6L),
            new Condition("amount", new BigDecimal("0.20")));
    private static final List<Condition> HAVING = List.of(
            new Condition("revenue", new BigDecimal("0.30")),
            new Condition("margin", new BigDecimal("0.10")),
            new Condition("sales", 2L),
            new Condition("counts", 1L),
            new Condition("on_hand", null),
            new Condition("space", 2L),
            new Condition("first_kind", "a"));

    private final Target target;
    private final Random random;

    public QuestionProperty(Target target, long seed) {
        this.target = target;
        this.random = Story.random(seed);
    }

    public void check() throws IOException {
        RandomShops star = new RandomShops(random);
        for (Map.Entry<String, String> file : star.files.entrySet()) {
            Files.writeString(target.project().resolve(file.getKey()), file.getValue());
        }
        target.loadstar().build();
        int answered = 0;
        try (Answers answers = target.loadstar().answers()) {
            for (int asked = 0; asked < QUESTIONS; asked++) {
                ReferenceAnswer reference = draw();
                Answer answer = answers.to(question(reference));
                List<List<@Nullable Object>> expected = reference.rows(star);
                assertThat(steady(answer.fetch().rows()))
                        .as("%s%n%s%nover %s", reference, answer.sql(), star.files)
                        .isEqualTo(steady(expected));
                answered += expected.size() > 1 ? 1 : 0;
            }
        }
        assertThat(answered).as("the answers of several rows").isGreaterThan(QUESTIONS / 5);
    }

    private ReferenceAnswer draw() {
        List<String> by = some(COLUMNS, random.nextInt(4));
        List<String> sortable = Stream.concat(EXACT.stream(), by.stream()).toList();
        return new ReferenceAnswer(
                some(METRICS, 1 + random.nextInt(4)),
                by,
                some(WHERE, Math.max(0, random.nextInt(4) - 1)),
                some(HAVING, random.nextInt(3) / 2),
                Lists.map(some(sortable, random.nextInt(3)), name -> new SortKey(name, random.nextBoolean())),
                random.nextInt(3) > 0
                        ? Optional.empty()
                        : Optional.of(new Rank(
                                1 + random.nextInt(3),
                                some(by, random.nextInt(by.size() + 1)),
                                new SortKey(some(EXACT, 1).get(0), random.nextBoolean()))),
                random.nextInt(3) > 0 ? OptionalInt.empty() : OptionalInt.of(random.nextInt(8)));
    }

    private Question question(ReferenceAnswer asked) {
        Question question = Question.of(asked.metrics().toArray(String[]::new))
                .withBy(asked.by().toArray(String[]::new))
                .withOrder(asked.order().stream().map(QuestionProperty::written).toArray(String[]::new));
        for (Condition condition : asked.where()) {
            question = random.nextBoolean() ? question.andWhere(written(condition)) : filtered(question, condition);
        }
        for (Condition condition : asked.having()) {
            question = question.andHaving(written(condition));
        }
        if (asked.rank().isPresent()) {
            Rank rank = asked.rank().get();
            question = question.withTop(rank.n(), written(rank.of()), rank.per().toArray(String[]::new));
        }
        return asked.limit().isPresent() ? question.withLimit(asked.limit().getAsInt()) : question;
    }

    private static Question filtered(Question question, Condition condition) {
        return condition.least() == null
                ? question.andFilter(condition.name(), Filter.Test.IS_NULL)
                : question.andFilter(
                        condition.name(),
                        Filter.Test.AT_LEAST,
                        condition.least().toString());
    }

    private static String written(SortKey key) {
        return key.name() + (key.descending() ? " desc" : " asc");
    }

    private static String written(Condition condition) {
        Object least = condition.least();
        if (least == null) {
            return condition.name() + " is null";
        }
        return condition.name() + " >= "
                + (least instanceof Number
                        ? least.toString()
                        : "'" + least.toString().replace("'", "''") + "'");
    }

    private <T> List<T> some(List<T> items, int count) {
        List<T> shuffled = new ArrayList<>(items);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, count);
    }

    /** Doubles to twelve digits; every other value must be equal in its class and its scale. */
    private static List<List<@Nullable Object>> steady(List<List<@Nullable Object>> rows) {
        return Lists.map(
                rows, row -> row.stream().map(QuestionProperty::rounded).toList());
    }

    private static @Nullable Object rounded(@Nullable Object value) {
        return value instanceof Double real
                ? (Object) BigDecimal.valueOf(real).round(new MathContext(12)).doubleValue()
                : value;
    }
}
