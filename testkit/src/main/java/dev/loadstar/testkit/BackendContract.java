package dev.loadstar.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.loadstar.answer.Answers;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.state.RunHistory;
import dev.loadstar.testkit.property.DeliveryProperty;
import dev.loadstar.testkit.property.QuestionProperty;
import dev.loadstar.testkit.property.ReportProperty;
import dev.loadstar.testkit.property.StarProperty;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * All that a backend must pass: the SPI's tests, every case, and random stars, deliveries and questions. Its module has
 * one subclass. docs/servers.md lists the properties that pick cases and seeds.
 */
public abstract class BackendContract extends TableSourceContract {
    private static final List<String> SHARING_LONG_STORIES = List.of("duckdb", "postgres", "mysql");

    private final List<Target> projects = new ArrayList<>();

    /** One case by itself, for a backend on which all of them take too long to run on every change. */
    public static void runCase(String name, Target target) throws Exception {
        List<Case> found = Case.find(name);
        assertThat(found).hasSize(1);
        new CaseRunner(target).run(found.get(0));
    }

    @TestFactory
    Stream<DynamicTest> cases() {
        List<Case> cases = Case.find(System.getProperty("case", ""));
        assertThat(cases).as("the cases that -Dcase names").isNotEmpty();
        return cases.stream()
                .filter(this::runsHere)
                .map(story -> test(story.name(), () -> new CaseRunner(newProject()).run(story)));
    }

    /** Each long story falls to one of the slower engines, always the same, unless it is named or the run is exhaustive. */
    private boolean runsHere(Case story) {
        int turn = SHARING_LONG_STORIES.indexOf(backend().name());
        return turn < 0
                || !story.isLongStory()
                || Boolean.getBoolean("exhaustive")
                || System.getProperty("case") != null
                || Math.floorMod(story.name().hashCode(), SHARING_LONG_STORIES.size()) == turn;
    }

    @TestFactory
    Stream<DynamicTest> randomStarsMatchTheReference() {
        return seeds("stars", 4, 12, seed -> new StarProperty(newProject(), seed).check());
    }

    @TestFactory
    Stream<DynamicTest> randomDeliveriesMatchOneBuild() {
        return seeds(
                "deliveries",
                3,
                Boolean.getBoolean("exhaustive") ? (isQuick() ? 10_000 : 60) : 40,
                seed -> new DeliveryProperty(this::newProject, seed).check());
    }

    @TestFactory
    Stream<DynamicTest> randomQuestionsMatchTheReference() {
        return seeds("questions", 1, 2, seed -> new QuestionProperty(newProject(), seed).check());
    }

    @TestFactory
    Stream<DynamicTest> randomReportsMatchTheReference() {
        return seeds(
                "reports",
                1,
                3,
                seed -> new ReportProperty(newProject(), seed, isQuick() || Boolean.getBoolean("exhaustive") ? 50 : 25)
                        .check());
    }

    /** Whether the engine is quick enough to try all the seeds on every change, and not only in an exhaustive run. */
    protected boolean isQuick() {
        return false;
    }

    /** Removes the warehouse of a test that has passed, for a server that slows down as they pile up. */
    protected void discard(Target target) throws SQLException {}

    private Stream<DynamicTest> seeds(String property, int few, int all, ThrowingConsumer<Long> check) {
        int count = Integer.getInteger(property, isQuick() || Boolean.getBoolean("exhaustive") ? all : few);
        return LongStream.range(0, count)
                .map(n -> n + Long.getLong("seed", 0))
                .mapToObj(seed -> test("seed " + seed, () -> check.accept(seed)));
    }

    private DynamicTest test(String name, Executable body) {
        return dynamicTest(name, () -> {
            body.execute();
            while (!projects.isEmpty()) {
                discard(projects.remove(0));
            }
        });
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

    /** How much the engine has read so far, in any unit. Empty for a column store, which is meant to scan. */
    protected OptionalLong readSoFar(Target target) throws Exception {
        return OptionalLong.empty();
    }

    @Test
    void aDayReadsNoMoreOfAnOldWarehouseThanOfAYoungOne() throws Exception {
        if (backend().dialect().findsRowsByIndex()) {
            LargeTables.pretend(() -> assertThat(readByADay(1200)).isLessThan(readByADay(300) * 3 / 2));
        }
    }

    private long readByADay(int age) throws Exception {
        Target target = newProject();
        AgingShop shop = new AgingShop(target, age);
        // The first such day makes the indexes.
        shop.addDay();
        long before = readSoFar(target).orElseThrow();
        shop.addDay();
        return readSoFar(target).orElseThrow() - before;
    }

    private Target newProject() throws IOException {
        Target target = Target.fresh(backend(), Files.createTempDirectory(folder, "project"), url());
        projects.add(target);
        return target;
    }
}
