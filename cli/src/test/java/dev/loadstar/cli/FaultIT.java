package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.server.MariaDbServer;
import dev.loadstar.testkit.server.PostgresServer;
import dev.loadstar.testkit.server.ProvidedServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged command under crashes, signals, full disks and rivals. A backend joins by extending the contract. */
class FaultIT {
    /** An engine that writes its files from the build's own process. */
    abstract static class Embedded extends FaultContract {
        Embedded(String backend) {
            super(backend);
        }

        @Test
        void fullDisk() throws Exception {
            for (String step : List.of("load stg_products", "load stg_sales")) {
                FaultSite site = site(FaultSite.CHANGED_MODEL);
                try (RunningCommand build = site.build()) {
                    build.await(step);
                    build.limitFiles(4096);
                    build.end().failed(3, "The disk may be full");
                }
                recovers(site, List.of(oldStar));
            }
        }
    }

    @Nested
    class Mysql extends FaultContract {
        Mysql() {
            super("mysql");
        }

        @Override
        Optional<String> url() {
            return Optional.of(MariaDbServer.url());
        }

        @Override
        Optional<String> impatience() {
            return Optional.of("set lock_wait_timeout = 1");
        }

        @Override
        boolean migratesUnderReaders() {
            return false;
        }

        /** A flat view is replaced only after the rename. */
        @Override
        void assertInterruptedCommit(FaultSite site) throws SQLException {
            assertThat(site.tables()).isIn(FaultSite.tablesOf(oldStar), FaultSite.tablesOf(newStar));
        }
    }

    @Nested
    @Tag("servers")
    @Tag("exhaustive")
    class Trino extends FaultContract {
        Trino() {
            super("trino");
        }

        @Override
        Optional<String> url() {
            return Optional.of(ProvidedServer.TRINO.url());
        }

        /** Tables switch one by one. */
        @Override
        void assertInterruptedCommit(FaultSite site) throws SQLException {
            assertThat(site.tables())
                    .allSatisfy((table, summary) -> assertThat(summary).isIn(oldStar.get(table), newStar.get(table)));
            assertThat(site.orphans()).isZero();
        }

        @Test
        @Override
        void aReaderQueriesThroughout() throws Exception {
            FaultSite site = site(FaultSite.CHANGED_MODEL);
            try (RunningCommand build = site.build()) {
                build.await(LAST_LOAD);
                while (build.isAlive()) {
                    assertInterruptedCommit(site);
                }
                build.end().succeeded();
            }
            recovers(site, List.of(newStar));
        }
    }

    @Nested
    class DuckDb extends Embedded {
        DuckDb() {
            super("duckdb");
        }
    }

    @Nested
    class Sqlite extends Embedded {
        Sqlite() {
            super("sqlite");
        }

        @Override
        Optional<String> impatience() {
            return Optional.of("pragma busy_timeout = 0");
        }
    }

    @Nested
    class Postgres extends FaultContract {
        private @Nullable PostgresServer started;

        Postgres() {
            super("postgres");
        }

        private PostgresServer server() {
            if (started == null) {
                started = PostgresServer.own();
            }
            return started;
        }

        @AfterAll
        void stopServer() throws IOException {
            if (started != null) {
                started.stop();
            }
        }

        @Override
        Optional<String> url() {
            return Optional.of(server().address());
        }

        @Override
        Optional<String> impatience() {
            return Optional.of("set lock_timeout = '1ms'");
        }

        @Override
        boolean migratesUnderReaders() {
            return false;
        }

        @Test
        void fullDisk() throws Exception {
            FaultSite site = site(FaultSite.CHANGED_MODEL);
            try (Connection connection = site.target().warehouse().connect(Warehouse.Access.WRITE)) {
                // Recovery must not have to write the large files of other tests.
                Statements.execute(connection, "checkpoint");
            }
            server().stop();
            server().start(1024);
            try (RunningCommand build = site.build()) {
                build.end().failed(3, "The disk may be full");
            } finally {
                server().stop();
                server().start();
            }
            recovers(site, List.of(oldStar));
        }

        @Test
        void theServerCrashesDuringABuild() throws Exception {
            FaultSite site = site(ENDLESS_MODEL);
            try (RunningCommand build = site.build()) {
                build.await(LAST_LOAD);
                server().stop();
                build.end().failed(3, "postgres says");
            } finally {
                server().stop();
                server().start();
            }
            recovers(site, List.of(oldStar));
        }

        @Test
        void theServerCrashesAfterABuild() throws Exception {
            FaultSite site = site(FaultSite.CHANGED_MODEL);
            try (RunningCommand build = site.build()) {
                build.await("publish");
                server().stop();
                server().start();
                build.end().succeeded();
            }
            recovers(site, List.of(newStar));
        }

        @Test
        void anInterruptedComparisonRemovesItsSchema() throws Exception {
            FaultSite site = site(
                    FaultSite.CHANGED_MODEL.replace(
                            "sources:\n",
                            "sources:\n  endless: {sql: 'select count(*) as n from stg_sales a, stg_sales b, stg_sales c', columns: {n: integer}}\n"));
            try (RunningCommand compare = new RunningCommand(
                    site.target().project(),
                    List.of("compare", "--backends", "postgres,sqlite", "--url", server().address()))) {
                compare.await("postgres: load stg_sales");
                compare.interrupt("TERM", 143);
            }
            try (Connection reader = site.reader()) {
                assertThat(Statements.texts(reader, "select nspname from pg_namespace where nspname ~ 'scratch'"))
                        .isEmpty();
            }
        }
    }

    @Test
    void ctrlCDuringADownloadThatStalls(@TempDir Path folder) throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.setSoTimeout(60_000);
            model(folder, "url: 'http://127.0.0.1:" + server.getLocalPort() + "/a.csv'");
            try (RunningCommand build = new RunningCommand(folder, List.of("build"));
                    Socket client = server.accept()) {
                client.getOutputStream()
                        .write("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nn\n".getBytes(StandardCharsets.UTF_8));
                Thread.sleep(300);
                build.interrupt("INT", 130);
            }
        }
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files).noneMatch(file -> file.toString().endsWith(".part"));
        }
    }

    @Test
    void sigtermDuringASourcesQuery(@TempDir Path folder) throws Exception {
        try (Connection source = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("source.db"))) {
            Statements.execute(source, "create table t (n integer)");
        }
        model(
                folder,
                "columns: {n: integer}, jdbc: {url: 'jdbc:sqlite:source.db', query: "
                        + "'with recursive r(n) as (select 1 union all select n + 1 from r) select n from r where n < 0'}");
        try (RunningCommand build = new RunningCommand(folder, List.of("build"))) {
            build.await("load stg_first");
            Thread.sleep(1000);
            build.interrupt("TERM", 143);
        }
    }

    private static void model(Path folder, String source) throws IOException {
        Files.writeString(folder.resolve("first.csv"), "n\n1\n");
        Files.writeString(folder.resolve("loadstar.yaml"), """
            name: slow
            sources:
              first: {path: first.csv}
              slow: {SOURCE}
            dimensions:
              first: {from: first, key: n, columns: [n]}
              slow: {from: slow, key: n, columns: [n]}
            """.replace("SOURCE", source));
    }
}
