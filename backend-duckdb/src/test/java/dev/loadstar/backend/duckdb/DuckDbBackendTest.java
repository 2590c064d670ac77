package dev.loadstar.backend.duckdb;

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
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DuckDbBackendTest extends BackendContract {
    @Override
    protected Backend backend() {
        return new DuckDbBackend();
    }

    private Target inSchema(String schema) {
        return new Target(backend(), folder, Optional.empty(), Optional.of(schema));
    }

    @ParameterizedTest
    @ValueSource(strings = {"warehouse", "temp", "Odd \"na.me' 100% ? ${text};"})
    void worksInAnySchemaBesideAnotherStar(String schema) throws SQLException {
        assertUsable(target());
        assertUsable(inSchema(schema));
        try (Workbench session = new Workbench(inSchema(schema.toUpperCase(Locale.ROOT)))) {
            assertThat(target().warehouse().relations(session.connection())).contains("fact_sale");
            session.execute("delete from fact_sale");
        }
        try (Connection reader = target().warehouse().connect(Access.READ)) {
            assertThat(Statements.texts(reader, Workbench.TOTAL)).containsExactly("5");
        }
        assertRefused(() -> inSchema("other").warehouse().connect(Access.READ), Fault.MODEL, "loadstar build");
    }

    @Test
    void takesARelativePathAndOptionsFromTheUrl() throws SQLException {
        Optional<String> url = Optional.of("jdbc:duckdb:out/a.db;threads=1;autoload_known_extensions=true");
        try (Workbench session = new Workbench(new Target(backend(), folder, url, Optional.empty()))) {
            assertThat(session.texts("""
                    select value from duckdb_settings()
                    where name in ('TimeZone', 'autoinstall_known_extensions', 'autoload_known_extensions', 'threads')
                    order by name""")).containsExactly("UTC", "false", "false", "1");
        }
        assertThat(folder.resolve("out/a.db")).isNotEmptyFile();
    }

    @Test
    void explainsAFileThatIsNoDatabase() throws IOException {
        for (String start : List.of("not a database\n", "SQLite format 3\0")) {
            Files.writeString(folder.resolve("warehouse.duckdb"), start.repeat(1000));
            assertRefused(() -> target().warehouse().connect(Access.WRITE), Fault.MODEL, "is not a DuckDB database");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "a;b"})
    void aReaderWritesNoFileAndSharesWithNoBuild(String name) throws SQLException {
        Target target = Target.fresh(backend(), folder.resolve(name), url());
        try (Workbench session = new Workbench(target)) {
            session.createStar().publish(1);
            assertRefused(() -> target.warehouse().connect(Access.READ), Fault.ENVIRONMENT, "locked", "build");
        }
        Path copy = folder.resolve("copy");
        try (Connection reader = target.warehouse().connect(Access.READ)) {
            assertFails(reader, "copy fact_sale to '" + copy + "'", SqlFailure.STATEMENT);
            assertFails(reader, "attach '" + copy + "' as other (read_write)", SqlFailure.STATEMENT);
            assertFails(reader, "delete from fact_sale", SqlFailure.STATEMENT);
            assertRefused(() -> target.warehouse().connect(Access.WRITE), Fault.ENVIRONMENT, "locked", "reader");
        }
        assertThat(copy).doesNotExist();
    }

    @Test
    void aTableSourceHasTheDeclaredTypes() throws IOException, SQLException {
        Target target = new Target(backend(), folder, url(), Optional.of("star"));
        try (Workbench session = new Workbench(target())) {
            session.execute(
                    "create schema raw",
                    "create table raw.t (n utinyint, seen timestamptz, fine timestamp_ns, f float, d double, price decimal(5,2), ok bool, tags int[], b blob)",
                    "insert into raw.t values (1, '2025-07-01 10:00:00Z', '2025-01-01 00:00:00.999999999', 0.1, 'inf', 1.5, true, [1], 'x')");
        }
        Path model = target.project().resolve("loadstar.yaml");
        String text = "{name: m, timezone: Europe/Berlin, sources: {t: {table: 'Raw.t', columns: {%s}}}}";
        Files.writeString(model, text.formatted(""));

        assertThat(Staging.dataColumns(target.loadstar().validate().get(0)).stream()
                        .map(column -> column.type().toString()))
                .containsExactly(
                        "integer", "timestamp", "timestamp", "double", "double", "decimal(5,2)", "boolean", "text");
        assertThat(target.loadstar().build().warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("'b' is not staged: it is binary"),
                        warning -> assertThat(warning).contains("'d' has 1 value"));
        assertThat(target
                        .loadstar()
                        .sql("select concat_ws('|', n, seen, fine, f, d, price, ok, tags) from stg_t")
                        .rows()
                        .stream()
                        .map(row -> row.get(0)))
                .containsExactly("1|2025-07-01 12:00:00|2025-01-01 00:00:00.999999|0.1|1.50|true|[1]");

        Files.writeString(model, text.formatted("d: double"));
        assertThatThrownBy(target.loadstar()::build).hasMessageContaining("not of the type double, such as 'inf'");
    }
}
