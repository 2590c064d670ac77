package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.Loadstar;
import dev.loadstar.state.PastRuns;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The scheduler and the run history, with builds that are processes of their own. */
class ScheduleIT {
    private static final String ENDLESS = """
            sources:
              slow:
                sql: with recursive n(i) as (select 1 union all select i + 1 from n) select count(*) as total from n
                columns: {total: integer}
            """;
    private static final String QUICK = "dimensions: {shop: {key: code, columns: [code], rows: [[a]]}}";

    @TempDir
    Path folder;

    @Test
    void stopsWhileItIsIdle() throws IOException {
        model(QUICK);
        try (RunningCommand scheduler = new RunningCommand(folder, List.of("schedule"))) {
            scheduler.awaitLine("The next run is at");
            scheduler.signal("TERM");
            Outcome outcome = scheduler.end();
            assertThat(outcome.exit()).isEqualTo(143);
            assertThat(outcome.err()).endsWith("Stopped.").doesNotContain("error");
        }
    }

    @Test
    void stopsBetweenRetriesAndNotifiesNobody() throws IOException {
        model("sources: {sales: {path: missing.csv}}");
        try (RunningCommand scheduler = new RunningCommand(folder, List.of("schedule", "--once"))) {
            scheduler.awaitLine("Attempt 1 failed");
            scheduler.interrupt("TERM", 143);
        }
        assertThat(folder.resolve("heard")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb"})
    void lookingAtTheRunsFailsNoBuildAndTellsALiveOneFromADeadOne(String backend) throws IOException {
        model(QUICK);
        Loadstar shop = Loadstar.project(folder).backend(backend);
        shop.build();
        PastRuns runs = shop.runs();
        model(ENDLESS);
        try (RunningCommand build =
                new RunningCommand(folder, List.of("build", "--allow-loss", "--backend", backend))) {
            watchUntilRunning(runs, build, 2);
        }
        assertThat(runs.get(2).run().status()).isEqualTo("interrupted");
        model(QUICK + "\n" + ENDLESS);
        try (RunningCommand once = new RunningCommand(folder, List.of("schedule", "--once", "--backend", backend))) {
            watchUntilRunning(runs, once, 3);
            once.interrupt("TERM", 143);
        }
        assertThat(runs.latest(1).runs())
                .noneMatch(run -> run.isRunning() || run.status().equals("failed"));
        assertThat(folder.resolve("heard")).doesNotExist();
    }

    private static void watchUntilRunning(PastRuns runs, RunningCommand build, long number) {
        while (runs.latest(1).runs().stream().noneMatch(run -> run.number() == number && run.isRunning())) {
            assertThat(build.isAlive()).as("the build lives").isTrue();
        }
    }

    private void model(String rest) throws IOException {
        Files.writeString(
                folder.resolve("loadstar.yaml"),
                "name: shop\nschedule: {cron: '0 0 29 2 *', notify: {command: 'cat > heard'}}\n" + rest);
    }
}
