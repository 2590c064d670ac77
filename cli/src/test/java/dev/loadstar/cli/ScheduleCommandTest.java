package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import com.sun.net.httpserver.HttpServer;
import dev.loadstar.Loadstar;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.schedule.Scheduler;
import dev.loadstar.tools.schedule.CronScheduler;
import dev.loadstar.tools.schedule.Job;
import dev.loadstar.tools.schedule.Time;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleCommandTest {
    private static final String BOTH = "{retries: 0, notify: {webhook: '${env:HOOK}', command: 'cat >> heard'}}";

    @TempDir
    Path folder;

    private HttpServer server;
    private volatile int answer = 200;
    private final List<String> posts = new CopyOnWriteArrayList<>();
    private final Map<String, String> environment = new HashMap<>(Map.of("PATH", System.getenv("PATH")));

    @BeforeEach
    void listen() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            if (exchange.getRequestMethod().equals("POST")
                    && "application/json".equals(exchange.getRequestHeaders().getFirst("Content-Type"))) {
                posts.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
            }
            exchange.getResponseHeaders().add("Location", "/elsewhere");
            exchange.sendResponseHeaders(answer, -1);
            exchange.close();
        });
        server.start();
        environment.put("HOOK", "http://127.0.0.1:" + server.getAddress().getPort() + "/hunter2");
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void aFailureAndTheFirstSuccessAfterItAreToldWithoutTheRows() throws IOException {
        project(BOTH, "1");
        assertThat(once().succeeded().out()).matches("\\S+ ok: run 1, \\S+ s, 1 row read\n");
        project(BOTH, "private");
        assertThat(once().failed(1, "private").out()).matches("\\S+ failed: run 2, \\S+ s, exit 1 at load stg_sales\n");
        project(BOTH, "22");
        once().succeeded();
        once().succeeded();
        assertThat(posts).hasSize(2);
        assertThat(Files.readString(folder.resolve("heard")))
                .isEqualTo(String.join("", posts))
                .doesNotContain("private", "hunter2");
        assertThat(Json.readObject(posts.get(0)))
                .containsEntry("status", "failed")
                .containsEntry("exit_code", 1)
                .containsEntry(
                        "text",
                        "loadstar: the build of `shop` failed at `load stg_sales`: the data broke a rule of the model"
                                + " (exit 1). See `loadstar runs 2`.");
        assertThat(Json.readObject(posts.get(1))).containsEntry("status", "ok").containsEntry("run", 3);
    }

    @Test
    void aRecoveryIsToldThoughTheWarehouseKnowsNothingOfTheFailure() throws IOException {
        project(BOTH, "1");
        Path obstacle = Files.createFile(folder.resolve("disk"));
        once("--url", "jdbc:sqlite:disk/star.db").failed(3, "disk");
        once().succeeded();
        assertThat(posts).as("another warehouse has not recovered").hasSize(1);
        Files.delete(obstacle);
        once("--url", "jdbc:sqlite:disk/star.db").succeeded();
        project(BOTH + "\nfcts:", "1");
        once().failed(2, "fcts");
        project(BOTH, "1");
        once().succeeded();
        once().succeeded();
        assertThat(posts)
                .extracting(post -> Json.readObject(post).get("exit_code"))
                .containsExactly(3, 0, 2, 0);
    }

    @Test
    void withoutItsNotesItAsksTheWarehouse() throws IOException {
        project(BOTH, "wrong");
        once("--state", folder.resolve("first")).failed(1, "wrong");
        project(BOTH, "1");
        Outcome.of("stage", folder, "sales").succeeded();
        once("--state", folder.resolve("second")).succeeded();
        assertThat(once("--state", folder.resolve("sales.csv")).succeeded().err())
                .contains("Cannot note");
        assertThat(posts)
                .extracting(post -> Json.readObject(post).get("status"))
                .containsExactly("failed", "ok");
    }

    @Test
    void aNotificationThatFailsChangesNothingAndShowsNoAddress() throws IOException {
        String schedule = "{notify: {webhook: '${env:HOOK}', command: 'exit 9'}}";
        project(schedule, "wrong");
        answer = 307;
        assertThat(once().failed(1, "HTTP 307", "exited with 9", "wrong").err()).doesNotContain("hunter2");
        assertThat(posts).hasSize(1);
        server.stop(0);
        project(schedule, "1");
        assertThat(once().succeeded().err()).contains("could not be reached").doesNotContain("hunter2");
    }

    @Test
    void aValueReachesTheCommandAsOneArgument() throws IOException {
        project("{notify: {command: [tee, '${env:NAME}']}}", "wrong");
        environment.put("NAME", "a b; $(c)");
        once().failed(1, "wrong");
        assertThat(folder.resolve("a b; $(c)")).content().contains("\"status\":\"failed\"");
    }

    @Test
    void itsVariablesAreNeededOnlyWhenTheyAreUsed() throws IOException {
        project("{cron: '@daily', notify: {webhook: '${env:UNSET}'}}", "1");
        Outcome.of("build", folder).succeeded();
        assertThat(once().succeeded().err()).contains("warning: ", "UNSET is not set");
        Outcome.of("schedule", folder).failed(2, "UNSET is not set");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        {}                                                    | does not say when to build
        {cron: '0 25 * * *'}                                  | loadstar.yaml:2:19: `cron` cannot be
        {retries: -1}                                         | from 0 to 100
        {notify: {webhook: 'ftp://127.0.0.1/hunter2'}}        | an http or https URL
        {crn: x, notify: {webhook: 'http://127.0.0.1/hunter2'}} | Did you mean 'cron'?
        {cron: '@daily', notify: {command: 'echo ${env:A}'}}  | as a list
        """)
    void aWrongScheduleIsRefusedAtTheStart(String schedule, String phrase) throws IOException {
        project(schedule, "1");
        assertThat(Outcome.of("schedule", folder).failed(2, phrase).err()).doesNotContain("hunter2");
    }

    @Test
    void betweenRunsTheFileIsFreeAndNoThreadIsLeft() throws IOException {
        project("{cron: '* * * * *'}", "1");
        Loadstar shop = Loadstar.project(folder).backend("duckdb");
        List<Integer> threads = new ArrayList<>();
        Time time = new Time() {
            private Instant now = Instant.EPOCH;

            @Override
            public Instant now() {
                return now;
            }

            @Override
            public void sleep(Duration duration) {
                if (now.isAfter(Instant.EPOCH) && now.getEpochSecond() % 60 == 0) {
                    // DuckDB refuses a reader while this process has the file open for writing.
                    assertThat(shop.runs().latest(100).runs()).hasSize(threads.size() + 1);
                    threads.add(Thread.activeCount());
                }
                if (threads.size() == 10) {
                    throw new CancellationException();
                }
                now = now.plus(duration);
            }
        };

        Scheduler scheduler = new CronScheduler(
                Job.of(dev.loadstar.internal.project.Project.of(shop)), folder, new Scheduler.Listener() {}, time);
        assertThatExceptionOfType(CancellationException.class).isThrownBy(scheduler::run);
        assertThat(threads.get(9)).isLessThan(threads.get(0) + 5);
    }

    private Outcome once(Object... options) {
        return Outcome.run(
                false,
                environment,
                Stream.concat(Stream.of("schedule", folder, "--once"), Stream.of(options))
                        .toArray());
    }

    private void project(String schedule, String amount) throws IOException {
        Files.writeString(folder.resolve("sales.csv"), "amount\n" + amount + "\n");
        Files.writeString(folder.resolve("loadstar.yaml"), "name: shop\nschedule: " + schedule + """

                sources:
                  sales: {path: sales.csv, columns: {amount: integer}}
                facts:
                  sale: {grain: one sale, from: sales, columns: [amount]}
                """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        checks: {small: amount < 5}                                   | the check `small`
        rules: {low: amount < 5, fine: amount > 0}, checks: {few: {max_dropped: 1%}} | the check `few` and the rule `low` (
        key: buyer                                                    | the key `buyer`
        dimensions: {person: {by: buyer}}                             | the role `person`
        rules: {odd: 'cast(buyer as integer) > 0'}                    | the rule `odd`
        """)
    void anAlertNamesWhatTheDataBroke(String option, String named) throws IOException {
        Files.writeString(folder.resolve("sales.csv"), "buyer,amount\nprivate,1\nprivate,7777\n");
        Files.writeString(folder.resolve("people.csv"), "id\nann\n");
        Files.writeString(folder.resolve("loadstar.yaml"), """
        name: shop
        schedule: %s
        sources:
          sales: {path: sales.csv, columns: {amount: integer}}
          people: {path: people.csv}
        dimensions:
          person: {from: people, key: id, columns: [id]}
        facts:
          sale: {grain: a sale, from: sales, columns: [buyer, amount], %s}
        """.formatted(BOTH, option));
        once().failed(1, "sale");
        assertThat(posts)
                .singleElement()
                .asString()
                .contains("the data broke " + named, "\"broken\":[{\"kind\":")
                .doesNotContain("private", "7777");
    }

    @ParameterizedTest
    @CsvSource({
        "/workflows/1/triggers/manual/paths/invoke?sig=x, '', true",
        "'', ', format: teams', true",
        "/triggers/manual/paths/invoke, ', format: json', false",
        "'', '', false"
    })
    void onlyTeamsGetsACard(String path, String format, boolean card) throws IOException {
        environment.merge("HOOK", path, String::concat);
        project("{notify: {webhook: '${env:HOOK}', command: 'cat > heard'" + format + "}}", "wrong");
        once().failed(1, "wrong");
        assertThat(Json.readObject(posts.get(0))).containsEntry("status", "failed");
        assertThat(posts.get(0).matches("(?s).*\"attachments\".*\"AdaptiveCard\".*\"TextRun\",\"text\":\"loadstar: .*"))
                .isEqualTo(card);
        assertThat(folder.resolve("heard")).content().doesNotContain("attachments");
    }
}
