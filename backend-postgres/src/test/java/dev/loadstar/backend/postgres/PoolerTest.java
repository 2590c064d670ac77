package dev.loadstar.backend.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PoolerTest {
    private static final String SESSION = """
            select concat_ws(' ', current_setting('search_path'), current_setting('default_transaction_read_only'),
              current_setting('work_mem'), current_setting('lock_timeout'),
              (select count(*) from pg_locks where locktype = 'advisory' and pid = pg_backend_pid()),
              (select count(*) from pg_prepared_statements))""";

    @TempDir
    Path folder;

    @BeforeEach
    void writeModel() throws IOException {
        Files.writeString(
                folder.resolve("loadstar.yaml"),
                "{name: m, sources: {s: {path: s.csv}}, dimensions: {d: {from: s, key: n, columns: [n]}}}");
        Files.writeString(folder.resolve("s.csv"), "n\n1\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"transaction", "statement"})
    void aSharedSessionIsRefusedAndLeftAsItWas(String mode) throws SQLException {
        Target target = Target.fresh(new PostgresBackend(), folder, Optional.of(PgBouncer.url(mode)));
        try (Connection other = DriverManager.getConnection(PgBouncer.url(mode))) {
            List<String> before = Statements.texts(other, SESSION);

            assertThatThrownBy(target.loadstar()::build).hasMessageContaining("session mode");
            assertThatThrownBy(() -> target.loadstar().sql("select 1")).hasMessageContaining("session mode");

            assertThat(Statements.texts(other, SESSION)).isEqualTo(before);
            assertThat(Statements.texts(
                            other,
                            "select 1 from pg_namespace where nspname = ?",
                            target.schema().orElseThrow()))
                    .isEmpty();
        }
    }

    @Test
    void aSourceIsReadThroughOneAndLeavesNothingBehind() throws IOException, SQLException {
        String url = PgBouncer.url("transaction");
        Files.writeString(
                folder.resolve("loadstar.yaml"),
                "{name: m, sources: {s: {jdbc: {url: '" + url + "', query: select 7 as n}}}}");
        Target target = Target.fresh(new PostgresBackend(), folder, Optional.of(PostgresServer.url()));
        try (Connection other = DriverManager.getConnection(url)) {
            List<String> before = Statements.texts(other, SESSION);
            target.loadstar().build();
            assertThat(target.loadstar().sql("select n from stg_s").rows()).containsExactly(List.of(7L));
            assertThat(Statements.texts(other, SESSION)).isEqualTo(before);
        }
    }

    @Test
    void aPoolThatOthersKeepBusyIsRefusedToo() throws Exception {
        String url = PgBouncer.url("transaction_of_one");
        Target target = Target.fresh(new PostgresBackend(), folder, Optional.of(url));
        AtomicBoolean done = new AtomicBoolean();
        try (Connection other = DriverManager.getConnection(url)) {
            FutureTask<Boolean> busy = new FutureTask<>(() -> {
                while (!done.get()) {
                    Statements.execute(other, "select pg_sleep(2.5)");
                }
                return true;
            });
            new Thread(busy).start();
            try {
                assertThatThrownBy(target.loadstar()::build).hasMessageContaining("session mode");
            } finally {
                done.set(true);
                busy.get();
            }
        }
    }

    @Test
    void aSessionPoolWithNoConnectionToSpareBuilds() {
        Target target = Target.fresh(new PostgresBackend(), folder, Optional.of(PgBouncer.url("session_of_one")));
        assertThat(target.loadstar().build().table("dim_d").rows()).isEqualTo(1);
    }

    @Test
    void inSessionModeAReusedConnectionBuilds() throws IOException {
        Target target = Target.fresh(new PostgresBackend(), folder, Optional.of(PgBouncer.url("session")));
        for (long n = 1; n <= 4; n++) {
            Files.writeString(folder.resolve("s.csv"), "n\n" + n + "\n");
            assertThat(target.loadstar().build().table("dim_d").rows()).isEqualTo(n);
        }
    }
}
