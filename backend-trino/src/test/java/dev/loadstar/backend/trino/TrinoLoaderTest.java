package dev.loadstar.backend.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.LoaderContract;
import dev.loadstar.testkit.server.ProvidedServer;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("servers")
class TrinoLoaderTest extends LoaderContract {
    private static final List<String> ONE = List.of("integer");
    private static final String MANY = "a\n" + "1\n".repeat(2000);

    private final TrinoUrl url = TrinoUrl.parse(ProvidedServer.TRINO.url());
    private final String schema = "loader_" + UUID.randomUUID().toString().replace("-", "");
    private final Stage shared = url.stage().orElseThrow();
    private final Stage own =
            new Stage(shared.folder().resolve(schema + " o'clock"), shared.location() + schema + " o'clock/");
    private Optional<Stage> stage = Optional.of(own);

    @BeforeEach
    void createSchemaAndStage() throws IOException, SQLException {
        Files.setPosixFilePermissions(
                Files.createDirectory(own.folder()), Files.getPosixFilePermissions(shared.folder()));
        try (Connection connection = connect()) {
            Statements.execute(connection, "create schema " + schema);
        }
    }

    @AfterEach
    void droppingTheTablesLeavesNoFile() throws IOException, SQLException {
        try (Connection connection = connect()) {
            Statements.execute(connection, "drop schema " + schema + " cascade");
        }
        assertThat(staged()).isEmpty();
    }

    @Override
    protected Connection connect() throws SQLException {
        return url.open(schema);
    }

    @Override
    protected Loader loader() {
        return new TrinoLoader(stage);
    }

    @Override
    protected boolean hasTransactions() {
        return false;
    }

    @Override
    protected String asText(String column) {
        return "cast(" + column + " as varchar)";
    }

    @Override
    protected String storage(Type type) {
        return switch (type.kind()) {
            case TEXT -> "varchar";
            case INTEGER -> "bigint";
            case TIME, TIMESTAMP -> type + "(6)";
            case DECIMAL, DOUBLE, BOOLEAN, DATE -> type.toString();
        };
    }

    /** Each value is also looked for, which goes by the bounds that the files state. */
    @ParameterizedTest
    @ValueSource(ints = {1, 400})
    void keepsExtremeValues(int copies) throws IOException, SQLException {
        List<String> types = List.of(
                "text",
                "integer",
                "decimal(38,0)",
                "decimal(38,38)",
                "decimal(19,2)",
                "decimal(18,2)",
                "decimal(4,1)",
                "double",
                "boolean",
                "date",
                "time",
                "timestamp");
        String nines = "9".repeat(38);
        List<String> rows = List.of(
                "'); -- \\ ? é,-9223372036854775808,-" + nines + ",-0." + nines
                        + ",-99999999999999999.99,-9999999999999999.99,-999.9,-1.7976931348623157E308,false,0001-01-01,00:00:00.000000,0001-01-01 00:00:00.000000",
                "😀".repeat(300) + ",9223372036854775807," + nines + ",0." + nines
                        + ",99999999999999999.99,9999999999999999.99,999.9,1.7976931348623157E308,true,9999-12-31,23:59:59.999999,9999-12-31 23:59:59.999999",
                "a\1b\tc,0,0,0." + "0".repeat(37)
                        + "1,-0.01,0.00,0.1,4.9E-324,true,1582-10-10,12:00:00.500000,1582-10-10 23:59:59.000001");
        String names = IntStream.range(0, types.size()).mapToObj(i -> "c" + i).collect(Collectors.joining(","));
        try (Connection connection = open(types)) {
            load(connection, names + "\n" + (String.join("\n", rows) + "\n").repeat(copies), types, ReadMode.CAREFUL);
            assertThat(staged().isEmpty()).isEqualTo(copies == 1);
            for (String row : rows) {
                String[] cells = row.split(",", -1);
                String found = IntStream.range(0, cells.length)
                        .mapToObj(i -> "c" + i + " = cast(" + Sql.quoteText(cells[i]) + " as "
                                + storage(Type.parse(types.get(i)).orElseThrow()) + ")")
                        .collect(Collectors.joining(" and "));
                assertThat(select(connection, "count(*) from target where " + found))
                        .as(row)
                        .containsExactly(Integer.toString(copies));
            }
        }
    }

    @Test
    void filesFollowTheirColumnsThroughEveryChangeOfTheTable() throws IOException, SQLException {
        try (Connection connection = connect()) {
            Statements.execute(
                    connection,
                    "create table target as select 5 extra, varchar 'n' note, bigint '0' _row, bigint '9' c0, 0 _batch");
            load(connection, MANY, ONE, ReadMode.FAST);
            Statements.execute(
                    connection,
                    "alter table target rename column c0 to earlier",
                    "alter table target add column c0 bigint",
                    "alter table target drop column note",
                    "alter table target add column note varchar");
            load(connection, MANY.replace('1', '2'), ONE, ReadMode.FAST);
            assertThat(select(
                            connection,
                            "extra, earlier, c0, note, _batch, count(*) from target group by 1, 2, 3, 4, 5 order by 2"))
                    .containsExactly("null|1|null|null|7|2000", "5|9|null|null|0|1", "null|null|2|o'clock ?|7|2000");

            Statements.execute(
                    connection,
                    "create or replace table target (c1 bigint, _batch bigint, note varchar, c0 varchar, _row bigint)");
            load(connection, "a,b\n" + "x,3\n".repeat(2000), List.of("text", "integer"), ReadMode.FAST);
            assertThat(select(connection, "c0, c1, count(distinct _row) from target group by 1, 2"))
                    .containsExactly("x|3|2000");
        }
    }

    @Test
    void runsTheQueryThatAParquetFileOffers() throws IOException, SQLException {
        Path file = folder.resolve("t.parquet");
        List<String> types = List.of("integer", "timestamp");
        try (Connection connection = open(types);
                Connection duckdb = DriverManager.getConnection("jdbc:duckdb:")) {
            String copy = "copy (select %s a, timestamp '1582-10-10 01:02:03' b from range(%d)) to "
                    + Sql.quoteText(file.toString());
            Statements.execute(duckdb, copy.formatted("range", 0));
            assertThat(load(connection, file, types, ReadMode.FAST)).isZero();
            Statements.execute(duckdb, copy.formatted("'x'", 1));
            assertThatThrownBy(() -> load(connection, file, types, ReadMode.FAST))
                    .isInstanceOfSatisfying(
                            LoadstarException.class, e -> assertThat(e.fault()).isEqualTo(Fault.DATA));
            assertThat(staged()).isEmpty();
            Statements.execute(duckdb, copy.formatted("range", 10));
            assertThat(load(connection, file, types, ReadMode.FAST)).isEqualTo(10);
            assertThat(staged()).isNotEmpty();
            assertThat(select(connection, "count(*), max(c1) from target where _row = c0 + 1"))
                    .containsExactly("10|1582-10-10 01:02:03.000000");
            Statements.execute(connection, "drop table target");
            assertThat(file).exists();
        }
    }

    @Test
    void withoutAStageInsertsUpToItsLimits() throws IOException, SQLException {
        stage = Optional.empty();
        List<String> types = List.of("text");
        try (Connection connection = open(types)) {
            assertThatThrownBy(() -> load(connection, "a\n" + "x\n".repeat(100_001), types, ReadMode.FAST))
                    .hasMessageContainingAll("more than 100,000 rows", "stageFolder=");
            assertThatThrownBy(() -> load(connection, "a\nx\n" + "'".repeat(500_000), types, ReadMode.FAST))
                    .hasMessageContainingAll("a row of", "stageFolder=");
            assertThat(load(connection, "a\n" + ("é'".repeat(200) + "\n").repeat(2000), types, ReadMode.FAST))
                    .isEqualTo(2000);
            assertThat(select(connection, "count(*), count(distinct _row), min(length(c0)) from target"))
                    .containsExactly("2000|2000|400");
        }
    }

    @Test
    void aStageThatIsNotWhereTheUrlSaysIsExplained() throws IOException, SQLException {
        try (Connection connection = open(ONE)) {
            stage = Optional.of(new Stage(own.folder(), own.location() + "elsewhere/"));
            assertThatThrownBy(() -> load(connection, MANY, ONE, ReadMode.FAST))
                    .hasMessageContaining("Check that the cluster can read " + own.folder());
            assertThat(own.folder()).isEmptyDirectory();
            stage = Optional.of(new Stage(folder.resolve("missing"), own.location()));
            assertThatThrownBy(() -> load(connection, MANY, ONE, ReadMode.FAST))
                    .hasMessageContaining("a folder that exists");
        }
    }

    private List<Path> staged() throws IOException {
        try (Stream<Path> files = Files.walk(own.folder())) {
            return files.filter(Files::isRegularFile).toList();
        }
    }
}
