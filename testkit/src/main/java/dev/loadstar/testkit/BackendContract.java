package dev.loadstar.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.loadstar.answer.Answers;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.state.RunHistory;
import java.io.IOException;
import java.nio.file.Files;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * All that a backend must pass: the SPI's tests, every case, and random stars, deliveries and questions. Its module has
 * one subclass.
 *
 * <p>{@code -Dcase=NAME} picks a case or a folder of them. {@code -Dstars=N}, {@code -Ddeliveries=N} and {@code -Dquestions=N} set the
 * numbers of seeds.
 */
public abstract class BackendContract extends TableSourceContract {
    private static final int STARS = 12;
    private static final int DELIVERIES = 4;
    private static final int QUESTIONED_STARS = 2;

    /** One case by itself, for a backend on which all of them take too long to run on every change. */
    public static void tell(String name, Target target) {
        List<Case> found = Case.find(name);
        assertThat(found).hasSize(1);
        new CaseRunner(target).run(found.get(0));
    }

    @TestFactory
    Stream<DynamicTest> cases() {
        List<Case> cases = Case.find(System.getProperty("case", ""));
        assertThat(cases).as("the cases that -Dcase names").isNotEmpty();
        return cases.stream().map(story -> dynamicTest(story.name(), () -> new CaseRunner(newProject()).run(story)));
    }

    @TestFactory
    Stream<DynamicTest> randomStarsMatchTheReference() {
        return LongStream.range(0, Integer.getInteger("stars", STARS))
                .mapToObj(seed -> dynamicTest("seed " + seed, () -> new StarProperty(newProject(), seed).check()));
    }

    @TestFactory
    Stream<DynamicTest> randomDeliveriesMatchOneBuild() {
        return LongStream.range(0, Integer.getInteger("deliveries", DELIVERIES))
                .mapToObj(seed ->
                        dynamicTest("seed " + seed, () -> new DeliveryProperty(this::newProject, seed).check()));
    }

    @TestFactory
    Stream<DynamicTest> randomQuestionsMatchTheReference() {
        return LongStream.range(0, Integer.getInteger("questions", QUESTIONED_STARS))
                .mapToObj(seed -> dynamicTest("seed " + seed, () -> new QuestionProperty(newProject(), seed).check()));
    }

    @Test
    void freshnessGoesByTheModelsClockAndADatesEnd() throws IOException {
        Target target = newProject();
        LocalDateTime now = LocalDateTime.now(ZoneOffset.ofHours(14)).withNano(0);
        Files.writeString(target.project().resolve("loadstar.yaml"), """
                name: shop
                timezone: "+14:00"
                sources:
                  sales:
                    path: sales.csv
                    columns: {day: date, sold_at: timestamp}
                    checks:
                      today: {fresh: day, within: 30m}
                      loose: {fresh: sold_at, within: 3h}
                      tight: {fresh: sold_at, within: 1h, warn: true}
                """);
        Files.writeString(
                target.project().resolve("sales.csv"),
                "day,sold_at\n" + now.toLocalDate() + "," + Values.format(now.minusHours(2)) + "\n");

        assertThat(target.loadstar().build().warnings())
                .singleElement()
                .asString()
                .contains("'tight'", "which is 2h");
    }

    @Test
    void theHistoryForAReportHasTheNewestBuilds() throws IOException {
        Target target = newProject();
        Files.writeString(
                target.project().resolve("loadstar.yaml"),
                "{name: shop, dimensions: {size: {key: code, columns: [code], rows: [[s], [m]]}}}");
        target.loadstar().build();
        target.loadstar().build();

        try (Answers answers = target.loadstar().answers()) {
            assertThat(answers.history(1).runs())
                    .extracting(RunHistory.Run::number)
                    .containsExactly(2L);
            assertThat(answers.history(2).runs())
                    .extracting(RunHistory.Run::number)
                    .containsExactly(1L, 2L);
        }
    }

    private Target newProject() throws IOException {
        return Target.fresh(backend(), Files.createTempDirectory(folder, "project"), url());
    }
}
