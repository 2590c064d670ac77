package dev.loadstar.backend.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.engine.ReadOnlyQuery;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.ResultColumn;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.server.ProvidedServer;
import dev.loadstar.type.Type;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("servers")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class TrinoConnectionTest {
    private final TrinoBackend backend = new TrinoBackend();
    private final Warehouse.Scratch scratch = newScratch();
    private final Warehouse warehouse = scratch.warehouse();
    private Connection writer;

    private Warehouse.Scratch newScratch() {
        return backend.warehouse(Path.of("."), Optional.of(ProvidedServer.TRINO.url()), Optional.empty())
                .scratch(Path.of("."));
    }

    @BeforeAll
    void create() throws SQLException {
        writer = warehouse.connect(Warehouse.Access.WRITE);
        warehouse.lock(writer).close();
        Statements.execute(writer, "create table t as select 1 as n", "create view v as select n from t");
    }

    @AfterAll
    void drop() throws SQLException {
        writer.close();
        scratch.close();
    }

    @Test
    void theCatalogIsRead() throws SQLException {
        assertThat(warehouse.relations(writer)).contains("t", "v");
        assertThat(warehouse.catalog(writer).viewDefinition("v").orElseThrow())
                .containsIgnoringWhitespaces("SELECT n FROM t");
        assertThat(warehouse.catalog(writer).viewDefinition("t")).isEmpty();
        assertThat(warehouse.size()).isPositive();
    }

    @Test
    void aMissingWarehouseIsNotCreatedByReading() {
        assertThatThrownBy(() -> newScratch().warehouse().connect(Warehouse.Access.READ))
                .isInstanceOf(Refusals.NotBuilt.class);
    }

    @Test
    void aCatalogOfAnotherKindIsRefused() {
        Warehouse other = backend.warehouse(
                Path.of("."),
                Optional.of(ProvidedServer.TRINO.url().replace("/iceberg?", "/system?")),
                Optional.of("s"));
        assertThatThrownBy(() -> other.connect(Warehouse.Access.WRITE))
                .hasMessageContaining("no Iceberg catalog named 'system'");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "insert into t values 2", "explain analyze insert into t values 2", "delete from t",
                        "update t set n = 2",
                "create table u (n bigint)", "drop table t", "drop view v", "alter table t execute optimize"
            })
    void aReaderCannotWriteAndReadsOn(String write) throws SQLException {
        try (Connection reader = warehouse.connect(Warehouse.Access.READ)) {
            assertThatThrownBy(() -> Statements.execute(reader, write))
                    .isInstanceOfSatisfying(
                            SQLException.class,
                            failure -> assertThat(backend.classify(failure)).isEqualTo(SqlFailure.STATEMENT));
            assertThat(Statements.texts(reader, "select n from v")).containsExactly("1");
        }
    }

    @Test
    void aWriterCommitsEachStatementAndAReaderKeepsItsSnapshotUntilItEndsIt() throws SQLException {
        Statements.execute(writer, "create table growing as select 1 as n");
        String count = "select count(*) from growing";
        try (Connection reader = warehouse.connect(Warehouse.Access.READ)) {
            reader.setAutoCommit(false);
            assertThat(Statements.texts(reader, count)).containsExactly("1");
            writer.setAutoCommit(false);
            Statements.execute(writer, "insert into growing values 2");
            writer.rollback();
            assertThat(Statements.texts(reader, count)).containsExactly("1");
            reader.rollback();
            assertThat(Statements.texts(reader, count)).containsExactly("2");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            select fail('loadstar: no')            | VALUE
            select 9223372036854775807 + n from t  | VALUE
            select cast('x' as date)               | VALUE
            select nothing from t                  | STATEMENT
            select from                            | STATEMENT
            """)
    void failuresAreSorted(String query, SqlFailure kind) {
        assertThatThrownBy(() -> Statements.texts(writer, query))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure -> assertThat(backend.classify(failure)).isEqualTo(kind));
    }

    @Test
    void valuesCrossTheDriverUnchanged() throws SQLException {
        List<Type> types = List.of(
                Type.DATE,
                Type.DATE,
                Type.DATE,
                Type.TIMESTAMP,
                Type.TIMESTAMP,
                Type.TIME,
                Type.decimal(38, 18),
                Type.TEXT);
        List<String> texts = List.of(
                "0001-01-01",
                "1582-10-10",
                "2011-12-30",
                "2011-12-30 02:30:00.000001",
                "1582-10-10 00:00",
                "23:59:59.999999",
                "1e-18",
                "it's ? \\ 😀");
        TimeZone zone = TimeZone.getDefault();
        TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Apia"));
        try (PreparedStatement select = writer.prepareStatement("select ?" + ", ?".repeat(types.size() - 1))) {
            for (int i = 0; i < types.size(); i++) {
                backend.codec(types.get(i))
                        .bind(
                                select,
                                i + 1,
                                StrictText.parse(texts.get(i), types.get(i)).orElseThrow());
            }
            try (ResultSet row = select.executeQuery()) {
                assertThat(row.next()).isTrue();
                for (int i = 0; i < types.size(); i++) {
                    assertThat(backend.codec(types.get(i)).read(row, i + 1))
                            .isEqualTo(
                                    StrictText.parse(texts.get(i), types.get(i)).orElseThrow());
                }
            }
        } finally {
            TimeZone.setDefault(zone);
        }
    }

    @Test
    void aUsersQueryIsReadWhateverItsTypes() throws SQLException {
        String query = """
                select tinyint '1', real '1.1', 1.50, nan(), char 'a', date '1582-10-10', time '10:00:00.5',
                  timestamp '2024-03-10 02:30:00', timestamp '2024-01-31 10:00:00.123456 Europe/Paris',
                  timestamp '1500-01-31 10:00:00 UTC', time '10:00:00+02:00', x'00ff', array[1, 2], interval '2' day,
                  json '{"a":1}', null, cast(null as timestamp with time zone)""";
        assertThat(shown(query))
                .containsExactly(
                        "1",
                        "1.1",
                        "1.50",
                        "NaN",
                        "'a'",
                        "1582-10-10",
                        "10:00:00.500000",
                        "2024-03-10 02:30:00",
                        "'2024-01-31 09:00:00.123456+00'",
                        "'1500-01-31 10:00:00+00'",
                        "'10:00:00+02:00'",
                        "'\\x00ff'",
                        "'[1, 2]'",
                        "'2 00:00:00.000'",
                        "'{\"a\":1}'",
                        "NULL",
                        "NULL");
    }

    @Test
    void jsonEscapesOnlyWhatItMust() throws SQLException {
        Dialect dialect = backend.dialect();
        Sql text = dialect.render(new Expression.Literal("\"\\\n\u001fÉ😀", Type.TEXT));
        Sql none = dialect.render(new Expression.Literal(null, Type.TEXT));
        assertThat(row(Sql.of("select {}, {}", dialect.jsonString(text), dialect.jsonString(none))
                        .toString()))
                .containsExactly("\"\\\"\\\\\\n\\u001fÉ😀\"", null);
    }

    @Test
    void nullEqualsNullInAJoinThatIsHashed() throws SQLException {
        String query = Sql.of(
                        "select count(*) from (values 0e0, 1e0, 10e0, null) a (x) join (values -0e0, -1e0, 10e0, null) b (x) on {}",
                        backend.dialect().sameOrBothNull(Sql.column("a", "x"), Sql.column("b", "x")))
                .toString();
        assertThat(shown(query)).containsExactly("3");
        assertThat(Statements.texts(writer, "explain " + query).get(0)).contains("InnerJoin[criteria = (");
    }

    @Test
    void aUsersValuesAreWrittenAsTextThatCanBeRead() throws SQLException {
        List<Sql> written = Stream.of(
                        new ResultColumn(Sql.raw("0.1e0 + 0.2e0"), Types.DOUBLE, Type.decimal(10, 2)),
                        new ResultColumn(Sql.raw("0.1e0 + 0.2e0"), Types.DOUBLE, Type.DOUBLE),
                        new ResultColumn(Sql.raw("cast(null as double)"), Types.DOUBLE, Type.INTEGER),
                        new ResultColumn(Sql.raw("real '1.1'"), Types.REAL, Type.TEXT),
                        new ResultColumn(Sql.raw("timestamp '2024-01-31 10:00:00.000'"), Types.TIMESTAMP, Type.TEXT),
                        new ResultColumn(Sql.raw("time '10:00:00.120000000000'"), Types.TIME, Type.TIME))
                .map(backend.dialect()::losslessText)
                .toList();
        assertThat(row("select " + Sql.list(written)))
                .containsExactly(
                        "3.00000000000000e-01",
                        "0.30000000000000004",
                        null,
                        "1.1",
                        "2024-01-31 10:00:00",
                        "10:00:00.12");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Europe/Paris", "UTC", "-03:30"})
    void aTextWithAnOffsetMovesToTheZone(String name) throws SQLException {
        ZoneId zone = ZoneId.of(name);
        List<String> texts = List.of(
                "2024-03-31T00:30Z",
                "2024-03-31 01:30:00.1234569 +00",
                "1969-12-31 23:59:59.5-0330",
                "1800-01-01 00:00+14:59",
                "2024-01-31 10:00",
                "0001-01-01 00:00Z");
        List<Sql> values = texts.stream()
                .map(text -> backend.dialect()
                        .render(new Expression.Call(
                                Operator.READ_INSTANT,
                                List.of(
                                        new Expression.Literal(text, Type.TEXT),
                                        new Expression.Literal(name, Type.TEXT)),
                                Type.TIMESTAMP)))
                .toList();
        assertThat(shown("select " + Sql.list(values)))
                .isEqualTo(texts.stream()
                        .map(text -> Values.show(StrictText.instant(text, zone).orElse(null)))
                        .toList());
    }

    private List<@Nullable Object> row(String query) throws SQLException {
        return ReadOnlyQuery.fetch(backend, writer, query).rows().get(0);
    }

    private List<String> shown(String query) throws SQLException {
        return row(query).stream().map(Values::show).toList();
    }
}
