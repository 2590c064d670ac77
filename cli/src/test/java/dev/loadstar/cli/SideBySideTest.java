package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.loadstar.Loadstar;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.spi.support.Statements;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Sources are read side by side. Here each waits for another, so a build that read them in turn would never end. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SideBySideTest {
    private static final String WAITING =
            "select count(*) from pg_stat_activity where datname = current_database() and wait_event = 'advisory'";

    @TempDir
    Path folder;

    private void model(String... sources) throws IOException {
        Files.writeString(
                folder.resolve("loadstar.yaml"), "name: sides\nsources:\n  " + String.join("\n  ", sources) + "\n");
    }

    @Test
    void downloadsOverlapAndFailuresKeepTheirOrder() throws IOException {
        CountDownLatch second = new CountDownLatch(1);
        List<String> asked = new CopyOnWriteArrayList<>();
        ExecutorService threads = Executors.newCachedThreadPool();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            String name = exchange.getRequestURI().getPath();
            asked.add(name);
            try (exchange) {
                if (name.equals("/a.csv")) {
                    second.await();
                }
                exchange.sendResponseHeaders(name.startsWith("/no") ? 404 : 200, 0);
                exchange.getResponseBody().write("n\n1\n".getBytes(StandardCharsets.UTF_8));
            } catch (InterruptedException e) {
                throw new IOException(e);
            }
            second.countDown();
        });
        server.start();
        try {
            String at = ": {url: 'http://127.0.0.1:" + server.getAddress().getPort();
            Project project = new Project(folder, List.of("--backend", "sqlite"));
            model("a" + at + "/a.csv'}", "b" + at + "/b.csv'}", "c" + at + "/b.csv'}");
            project.run("build").succeeded();
            assertThat(asked).containsExactlyInAnyOrder("/a.csv", "/b.csv");
            assertThat(project.rows("select source from loadstar_batches order by batch"))
                    .containsExactly("a", "b", "c");

            model("a" + at + "/no1.csv'}", "b" + at + "/no2.csv'}", "c" + at + "/no3.csv'}");
            assertThat(project.run("build").failed(3, "Cannot download").err())
                    .containsSubsequence("no1.csv", "no2.csv", "no3.csv");
        } finally {
            server.stop(0);
            threads.shutdownNow();
        }
    }

    private static String source(String name, SourceDatabase database, String query) {
        return name + ": {jdbc: {url: '" + database.url() + "', query: " + Json.write(query) + "}}";
    }

    private static String blocked(String name, SourceDatabase database) {
        return source(name, database, "select 1 as n from pg_advisory_lock_shared(1)");
    }

    /** Keeps the {@link #blocked} sources waiting until it is closed. */
    private static Connection block(SourceDatabase database) throws SQLException {
        Connection connection = DriverManager.getConnection(database.ownUrl());
        Statements.execute(connection, "select pg_advisory_lock(1)");
        return connection;
    }

    private static void awaitWaiting(SourceDatabase database, int queries) throws SQLException, InterruptedException {
        while (!database.ask(WAITING).equals(List.of(Integer.toString(queries)))) {
            Thread.sleep(20);
        }
    }

    @Test
    void fetchesOverlapAndAFailureWaitsForItsTurn() throws Exception {
        SourceDatabase database = SourceDatabase.create("postgres", folder);
        model(
                blocked("a", database),
                blocked("b", database),
                source("c", database, "select 1 / (n - 1) as n from generate_series(1, 2) n"));
        Connection lock = block(database);
        CompletableFuture<Outcome> build =
                CompletableFuture.supplyAsync(() -> database.project().run("build"));
        try (lock) {
            awaitWaiting(database, 2);
        }
        build.get().failed(1, "Source 'c'", "division by zero");
        assertThat(database.project().rows("select source from loadstar_batches order by batch"))
                .containsExactly("a", "b");
    }

    @Test
    void aFailureStopsTheFetchesAhead() throws Exception {
        SourceDatabase database = SourceDatabase.create("postgres", folder);
        Files.writeString(folder.resolve("a.csv"), "n\n1\nx\n2\n");
        model("a: {path: a.csv, columns: {n: integer}}", blocked("b", database));
        Connection lock = block(database);
        try (lock) {
            database.project().run("build").failed(1, "'x' is not an integer");
            awaitWaiting(database, 0);
        }
    }

    @Test
    void aCancelStopsEveryFetch() throws Exception {
        SourceDatabase database = SourceDatabase.create("postgres", folder);
        model(blocked("a", database), blocked("b", database));
        Cancellation cancellation = new Cancellation();
        Connection lock = block(database);
        try (lock) {
            CompletableFuture<Ledger> build =
                    CompletableFuture.supplyAsync(() -> cancellation.run(Loadstar.project(folder)::build));
            awaitWaiting(database, 2);
            cancellation.cancel();
            assertThatThrownBy(build::join).hasCauseInstanceOf(CancellationException.class);
            awaitWaiting(database, 0);
        }
    }
}
