package dev.loadstar.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.ledger.Progress;
import dev.loadstar.sources.BuiltInSources;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Read;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every backend's loader does with the rows of a real file. */
public abstract class LoaderContract {
    private static final Column NOTE = new Column("note", Type.TEXT);

    @TempDir
    @SuppressWarnings("NullAway.Init")
    protected Path folder;

    /** A connection to a database that has no table named {@code target}. */
    protected abstract Connection connect() throws SQLException;

    protected abstract Loader loader();

    /** The column type that the backend keeps a type in. */
    protected abstract String storage(Type type);

    protected String asText(String column) {
        return "cast(" + column + " as text)";
    }

    /** The characters of a text that is to be longer than a loader's buffer. */
    protected int longText() {
        return 500_000;
    }

    /** If not, the table is a lasting one, and a load that fails must have added nothing. */
    protected boolean hasTransactions() {
        return true;
    }

    @ParameterizedTest
    @EnumSource(ReadMode.class)
    protected void loadsEveryType(ReadMode mode) throws IOException, SQLException {
        String csv = """
                a,b,c,d,e,f,g,h
                "it's ""😀"" \\N",-9223372036854775808,-12345678901.25,0.5,yes,1582-10-10,00:00:00.000001,1969-12-31 23:59:59.123456
                x,,,,,,,
                ,1,,,,,,
                """;
        List<String> types =
                List.of("text", "integer", "decimal(38,2)", "double", "boolean", "date", "time", "timestamp");
        try (Connection connection = open(types)) {
            assertThat(load(connection, csv, types, mode)).isEqualTo(3);
            assertThat(select(connection, """
                    c0, c1, c2, c3, case when c4 then 1 end, %s, %s, %s,
                    _row, _batch, note from target order by _row""".formatted(asText("c5"), asText("c6"), asText("c7"))))
                    .containsExactly(
                            "it's \"😀\" \\N|-9223372036854775808|-12345678901.25|0.5|1|1582-10-10|00:00:00.000001"
                                    + "|1969-12-31 23:59:59.123456|1|7|o'clock ?",
                            "x|" + "null|".repeat(7) + "2|7|o'clock ?",
                            "null|1|" + "null|".repeat(6) + "3|7|o'clock ?");
        }
    }

    @ParameterizedTest
    @EnumSource(ReadMode.class)
    protected void numbersRowsInOrderAndCommitsNothing(ReadMode mode) throws IOException, SQLException {
        List<String> types = List.of("integer", "decimal(9,3)", "text");
        String csv = IntStream.rangeClosed(1, 300_001)
                .mapToObj(i -> i + "," + BigDecimal.valueOf(i, 3) + "," + "x".repeat(i == 9 ? longText() : 70) + "\n")
                .collect(Collectors.joining("", "a,b,c\n", ""));
        try (Connection connection = open(types)) {
            assertThat(load(connection, "a,b,c\n", types, mode)).isZero();
            assertThat(load(connection, "a,b,c\n1,0.001,x\n", types, mode)).isEqualTo(1);
            assertThat(load(connection, csv, types, mode)).isEqualTo(300_001);
            assertThat(select(
                            connection,
                            "count(*), max(length(c2)) from target where c0 = _row and round(c1 * 1000) = c0"))
                    .containsExactly("300002|" + longText());
            if (hasTransactions()) {
                connection.rollback();
                assertThat(select(connection, "count(*) from target")).containsExactly("0");
            }
        }
    }

    @Test
    void givesTheConstantsToEveryRowOfALongLoad() throws IOException, SQLException {
        List<String> types = List.of("integer");
        try (Connection connection = open(types)) {
            load(connection, "a\n" + "1\n".repeat(5000), types, ReadMode.FAST);
            assertThat(select(connection, "count(*) from target where _batch = 7"))
                    .containsExactly("5000");
        }
    }

    @Test
    protected void leavesTheConnectionUsableAfterALateBadValue() throws IOException, SQLException {
        List<String> types = List.of("integer");
        String csv = "a\n" + "1\n".repeat(100_000) + "2.6\n";
        try (Connection connection = open(types)) {
            assertThatThrownBy(() -> load(connection, csv, types, ReadMode.FAST))
                    .isInstanceOfAny(SQLException.class, LoadstarException.class);
            rollBack(connection);
            assertThatThrownBy(() -> load(connection, csv, types, ReadMode.CAREFUL))
                    .isInstanceOf(LoadstarException.class)
                    .hasMessageContaining("row 100001");
            rollBack(connection);
            load(connection, "a\n5\n", types, ReadMode.FAST);
            assertThat(select(connection, "c0, _row from target")).containsExactly("5|1");
        }
    }

    /** A connection in a transaction, with an empty table {@code target} of the types. */
    protected final Connection open(List<String> types) throws SQLException {
        String definitions = Stream.concat(columns(types).stream(), Stream.of(Table.BATCH, NOTE))
                .map(column -> column.name() + " " + storage(column.type()))
                .collect(Collectors.joining(", "));
        Connection connection = connect();
        Statements.execute(
                connection, "create " + (hasTransactions() ? "temporary " : "") + "table target (" + definitions + ")");
        connection.setAutoCommit(!hasTransactions());
        return connection;
    }

    protected final long load(Connection connection, String csv, List<String> types, ReadMode mode)
            throws IOException, SQLException {
        return load(connection, Files.writeString(folder.resolve("t.csv"), csv), types, mode);
    }

    protected final long load(Connection connection, Path file, List<String> types, ReadMode mode) throws SQLException {
        List<Column> columns = columns(types);
        List<Mapping> mappings =
                Lists.generate(types.size(), i -> new Mapping(columns.get(i), Optional.of(i), Optional.empty()));
        SourceSpec spec = new SourceSpec(
                "t", new Origin.Local(folder.relativize(file).toString()), ReadOptions.NONE, List.of(), false, false);
        SourceContext context = new SourceContext(folder, ZoneOffset.UTC, false, Progress.SILENT);
        List<Loader.Constant> constants =
                List.of(new Loader.Constant(Table.BATCH, 7L), new Loader.Constant(NOTE, "o'clock ?"));
        try (Source source = new BuiltInSources().open(spec, context).orElseThrow();
                Read read = source.open(source.units(List.of()).get(0), mappings, mode)) {
            return loader().load(connection, new Loader.Load("target", columns, constants, read.rows(), loaded -> {}));
        }
    }

    protected static List<String> select(Connection connection, String rest) throws SQLException {
        return Lists.map(Statements.rows(connection, "select " + rest), row -> String.join("|", row));
    }

    private void rollBack(Connection connection) throws SQLException {
        if (hasTransactions()) {
            connection.rollback();
        }
    }

    private static List<Column> columns(List<String> types) {
        Stream<Column> mapped = IntStream.range(0, types.size())
                .mapToObj(i -> new Column("c" + i, Type.parse(types.get(i)).orElseThrow()));
        return Stream.concat(mapped, Stream.of(Table.ROW)).toList();
    }
}
