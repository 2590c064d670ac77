package dev.loadstar.backend.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.spi.backend.Warehouse.Access;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.BackendContract;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqliteBackendTest extends BackendContract {
    @Override
    protected Backend backend() {
        return new SqliteBackend();
    }

    @Override
    protected boolean isQuick() {
        return true;
    }

    @Test
    void keepsASafeJournalAndStrictTables() throws SQLException {
        try (Workbench session = new Workbench(target())) {
            assertThat(session.createStar().texts("pragma journal_mode")).containsExactly("wal");
            assertThat(session.texts("pragma synchronous")).containsExactly("2");
            assertThat(session.texts("pragma page_size")).containsExactly("16384");
            assertThat(session.texts("select strict from pragma_table_list('fact_sale')"))
                    .containsExactly("1");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"jdbc:sqlite:out/a b.db", "jdbc:sqlite:file:out/a%20b.db?synchronous=off"})
    void findsARelativePathInTheProject(String url) throws SQLException {
        Target target = new Target(backend(), folder, Optional.of(url), Optional.empty());
        assertUsable(target);
        assertThat(folder.resolve("out/a b.db")).isNotEmptyFile();
        try (Workbench session = new Workbench(target)) {
            assertThat(session.texts("pragma synchronous")).containsExactly("2");
        }
    }

    @Test
    void refusesASchemaAndAWarehouseInMemory() {
        assertRefused(() -> backend().warehouse(folder, Optional.empty(), Optional.of("s")), Fault.MODEL, "--schema");
        assertRefused(
                () -> backend().warehouse(folder, Optional.of("jdbc:sqlite::memory:"), Optional.empty()),
                Fault.MODEL,
                "names no file");
    }

    @Test
    void leavesAFileThatIsNoDatabaseAlone() throws IOException {
        String text = "not a database\n".repeat(100);
        Path file = Files.writeString(folder.resolve("warehouse.sqlite"), text);
        for (Access access : Access.values()) {
            assertRefused(() -> target().warehouse().connect(access), Fault.MODEL, file + " is not a SQLite database");
        }
        assertThat(file).hasContent(text);
    }

    @Test
    void aReaderWritesNoOtherFile() throws SQLException {
        new Workbench(target()).createStar().close();
        Path copy = folder.resolve("copy");
        try (Connection reader = target().warehouse().connect(Access.READ)) {
            assertFails(reader, "vacuum into '" + copy + "'", SqlFailure.STATEMENT);
            assertFails(reader, "attach '" + copy + "' as copy", SqlFailure.STATEMENT);
        }
        assertThat(copy).doesNotExist();
    }

    @Test
    void aReadersTransactionKeepsItsStarThroughABuild() throws SQLException {
        try (Workbench session = new Workbench(target())) {
            session.createStar().publish(1, 2);
            try (Connection reader = target().warehouse().connect(Access.READ)) {
                reader.setAutoCommit(false);
                assertThat(Statements.texts(reader, Workbench.TOTAL)).containsExactly("3");
                session.publish(10);
                assertThat(Statements.texts(reader, Workbench.TOTAL)).containsExactly("3");
            }
        }
    }

    @Test
    void aTransactionHoldsTheWriteLockFromItsStart() throws SQLException {
        try (Workbench session = new Workbench(target());
                Connection other = target().warehouse().connect(Access.WRITE)) {
            session.createStar().connection().setAutoCommit(false);
            Statements.execute(other, "pragma busy_timeout = 0");
            assertFails(other, "insert into dim_item values (1)", SqlFailure.ENVIRONMENT);
        }
    }

    @Test
    void aTableSourceHasTheDeclaredTypes() throws IOException, SQLException {
        Target target = target();
        try (Workbench session = new Workbench(target)) {
            session.execute(
                    "create table raw (n int, at datetime, price decimal(5,2), wide numeric, ok boolean, b blob)",
                    "insert into raw values (1, '2025-07-01T10:00:00Z', 0.1 + 0.2, 0.5, 1, x'00'), ('n/a', null, 2, 12345678901234567, 0, null)",
                    "create view v as select *, 'x' || n as made from raw");
        }
        Path model = target.project().resolve("loadstar.yaml");
        String text = "{name: m, timezone: Europe/Berlin, sources: {t: {table: 'main.V', columns: {%s}}}}";
        Files.writeString(model, text.formatted(""));

        assertThat(Staging.dataColumns(target.loadstar().validate().get(0)).stream()
                        .map(column -> column.type().toString()))
                .containsExactly("integer", "timestamp", "decimal(5,2)", "decimal(38,9)", "boolean", "text");
        assertThat(target.loadstar().build().warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("'b' is not staged: it is binary"),
                        warning -> assertThat(warning).contains("'n' has 1 value"),
                        warning -> assertThat(warning).contains("'wide' has 1 value"));
        assertThat(target
                        .loadstar()
                        .sql("select concat_ws('|', n, datetime(at), price, wide, ok, made) from stg_t order by _row")
                        .rows()
                        .stream()
                        .map(row -> row.get(0)))
                .containsExactly("1|2025-07-01 12:00:00|0.3|0.5|1|x1", "2.0|0|xn/a");

        Files.writeString(model, text.formatted("n: integer"));
        assertThatThrownBy(target.loadstar()::build).hasMessageContaining("not of the type integer, such as 'n/a'");
    }

    /** The bytes that this process has read. Each build opens the file anew, and so starts with no page of it. */
    @Override
    protected OptionalLong readSoFar(Target target) throws IOException {
        Path counters = Path.of("/proc/self/io");
        Assumptions.assumeTrue(Files.exists(counters));
        return OptionalLong.of(
                Long.parseLong(Files.readAllLines(counters).get(0).replaceAll("\\D", "")));
    }
}
