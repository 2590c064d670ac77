package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExportTest {
    @TempDir
    static Path folder;

    @TempDir
    Path out;

    private static Project shop;

    @BeforeAll
    static void build() throws IOException {
        shop = new Project(folder, List.of("--backend", "duckdb"));
        Files.createDirectory(folder.resolve("data"));
        Files.writeString(folder.resolve("data/sales-1.csv"), "item,day,amount\n=1+1,2025-01-31,-1234.50\n");
        Files.writeString(folder.resolve("loadstar.yaml"), """
            name: shop
            sources:
              sales: {path: data/sales-*.csv, columns: {day: date, amount: "decimal(10,2)"}}
            facts:
              sale: {grain: one row per sale, from: sales, columns: [item, day, amount]}
            metrics:
              least: {fact: sale, value: min(amount), format: "€#,##0.00"}
              sales: {fact: sale, value: count(*)}
              share: {value: sales / 4, format: percent}
            queries:
              all: {metrics: [least, sales, share], by: [item, day]}
            """);
        shop.run("build").succeeded();
    }

    @Test
    void aCsvFileGuardsWhatASpreadsheetWouldRun() throws IOException {
        assertThat(Files.readString(export("a.csv", """
            select '=1' as "=h", '+1' b, '-a' c, '@a' d, chr(9) || 'a' e, chr(13) || 'a' f, ' =1' g, -1.5 h, '-2' i,
              'a=1' j, '-1+1' k""")))
                .isEqualTo("'=h,b,c,d,e,f,g,h,i,j,k\n'=1,'+1,'-a,'@a,'\ta,\"'\ra\",' =1,-1.5,-2,a=1,'-1+1\n");
        assertThat(Files.readString(export("a.JSON", "select '=1' as a"))).isEqualTo("[\n{\"a\":\"=1\"}\n]\n");
    }

    @Test
    void parquetHasAQuestionsTypesWithOrWithoutRows() throws SQLException {
        Path file = out.resolve("it's.parquet");
        List<String> types = List.of("VARCHAR", "DATE", "DECIMAL(10,2)", "BIGINT", "DOUBLE");
        assertThat(shop.run("query", "all", "--output", file.toString())
                        .succeeded()
                        .out())
                .startsWith("Wrote 1 row to ");
        assertThat(parquet(file)).containsExactly(types, List.of("=1+1", "2025-01-31", "-1234.50", "1", "0.25"));
        shop.run("query", "all", "--limit", "0", "--output", file.toString()).succeeded();
        assertThat(parquet(file)).containsExactly(types);
    }

    @Test
    void parquetOfSqlTakesItsTypesFromTheValues() throws SQLException {
        assertThat(parquet(export("a.parquet", """
            select 9223372036854775807 a, 12345678901234567890.123 a, 'nan'::double, true, time '01:02:03',
              timestamp '2025-01-31 01:02:03.000004', null, '', repeat('9', 38)::hugeint + 1""")))
                .containsExactly(
                        List.of(
                                "BIGINT",
                                "DECIMAL(38,3)",
                                "DOUBLE",
                                "BOOLEAN",
                                "TIME",
                                "TIMESTAMP",
                                "VARCHAR",
                                "VARCHAR",
                                "VARCHAR"),
                        List.of(
                                "9223372036854775807",
                                "12345678901234567890.123",
                                "NaN",
                                "true",
                                "01:02:03",
                                "2025-01-31 01:02:03.000004",
                                "null",
                                "",
                                "1" + "0".repeat(38)));
    }

    @Test
    void parquetHoldsAColumnOfMixedTypes(@TempDir Path other) throws IOException, SQLException {
        Project cafe = Project.cafe(other, "sqlite");
        cafe.run("build").succeeded();
        Path file = out.resolve("a.parquet");
        cafe.run("sql", "values (1, 1, 9007199254740993), (0.5, 'x', 0.5)", "--output", file.toString())
                .succeeded();
        assertThat(parquet(file))
                .containsExactly(
                        List.of("DOUBLE", "VARCHAR", "VARCHAR"),
                        List.of("1.0", "1", "9007199254740993"),
                        List.of("0.5", "x", "0.5"));
    }

    @Test
    void xlsxHasNumbersAndDatesWithFormatsAndNoFormula() throws IOException {
        Path file = out.resolve("a.xlsx");
        assertThat(shop.run("query", "all", "--output", file.toString())
                        .succeeded()
                        .err())
                .isEmpty();
        assertThat(secondRow(file))
                .containsExactly(
                        "STRING =1+1",
                        "NUMBER 45688 yyyy-mm-dd",
                        "NUMBER -1234.50 \"€\"#,##0.00",
                        "NUMBER 1 #,##0",
                        "NUMBER 0.25 #,##0.0%");
    }

    @Test
    void xlsxKeepsAsTextWhatExcelWouldChange() throws IOException {
        Path file = out.resolve("a.xlsx");
        Outcome written = shop.run("sql", """
            select 999999999999999 fits, 1234567890123456 long, date '1899-12-31' early, 'inf'::double endless,
              timestamp '1900-03-01 12:00:00' noon, time '01:02:03.000004' fine, chr(1) || '_x0041_', ' a '""", "--output", file.toString()).succeeded();
        assertThat(written.err())
                .contains("'long'", "'early'", "'endless'", "'fine'")
                .hasLineCount(4);
        assertThat(secondRow(file))
                .containsExactly(
                        "NUMBER 999999999999999 0",
                        "STRING 1234567890123456",
                        "STRING 1899-12-31",
                        "STRING Infinity",
                        "NUMBER 61.5 yyyy-mm-dd hh:mm:ss",
                        "STRING 01:02:03.000004",
                        "STRING _x0001__x005F_x0041_",
                        "STRING  a ");
    }

    @Test
    void xlsxGoesOnInTheNextSheet() throws IOException {
        Path file = export("a.xlsx", "select case when range = 1048575 then 'last' end as mark from range(1048576)");
        try (ReadableWorkbook workbook = new ReadableWorkbook(file.toFile())) {
            assertThat(workbook.getSheet(1).orElseThrow().read())
                    .extracting(row -> row.getCellText(0))
                    .containsExactly("mark", "last");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.csv", "a.json", "a.parquet", "a.xlsx"})
    void aFileIsReplacedWholeOrNotAtAllAndStaysPrivate(String name) throws IOException {
        Path file = Files.writeString(out.resolve(name), "old");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        assertThat(shop.run(
                                "sql",
                                "select case when range > 5000 then error('late') end from range(6000)",
                                "--output",
                                file.toString())
                        .exit())
                .isNotZero();
        assertThat(file).hasContent("old");
        assertThat(Files.readAllBytes(export(name, "select 1 as a")))
                .isNotEqualTo("old".getBytes(StandardCharsets.UTF_8));
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(out.toFile().list()).containsExactly(name);
    }

    @Test
    void aFileThatCannotBeWrittenIsRefused() {
        shop.run("sql", "select repeat('a', 32768) as essay", "--output", out + "/a.xlsx")
                .failed(2, "'essay'", "32,767");
        shop.run("query", "all", "--output", out + "/a.txt").failed(2, ".parquet");
        shop.run("query", "all", "--output", out + "/a.csv", "--format", "json").failed(2, "--format");
        shop.run("query", "all", "--output", out + "/missing/a.csv").failed(2, "folder does not exist");
        assertThat(out).isEmptyDirectory();
    }

    @Test
    void theProjectsOwnFilesAreNeverReplaced() throws IOException {
        Path model = Files.createSymbolicLink(out.resolve("model.csv"), folder.resolve("loadstar.yaml"));
        shop.run("query", "all", "--output", model.toString()).failed(2, "it is the model");
        Files.delete(model);
        Path star = Files.copy(folder.resolve("warehouse.duckdb"), out.resolve("star.xlsx"));
        shop.run("query", "all", "--url", "jdbc:duckdb:" + star, "--output", star.toString())
                .failed(2, "it is the warehouse");
        shop.run("query", "all", "--output", folder + "/data/sales-1.csv").failed(2, "source 'sales'");
        shop.run("query", "all", "--output", folder + "/data/../data/sales-2.csv")
                .failed(2, "source 'sales'");
        shop.run("query", "all", "--output", folder + "/data/answer.csv").succeeded();
    }

    private Path export(String name, String query) {
        shop.run("sql", query, "--output", out.resolve(name).toString()).succeeded();
        return out.resolve(name);
    }

    /** The types, and then the rows. */
    private static List<List<String>> parquet(Path file) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement();
                ResultSet result =
                        statement.executeQuery("from '" + file.toString().replace("'", "''") + "'")) {
            List<String> types = new ArrayList<>();
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                types.add(result.getMetaData().getColumnTypeName(column));
            }
            List<List<String>> rows = new ArrayList<>(List.of(types));
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= types.size(); column++) {
                    row.add(String.valueOf(result.getString(column)));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    private static List<String> secondRow(Path file) throws IOException {
        try (InputStream stream = Files.newInputStream(file);
                ReadableWorkbook workbook = new ReadableWorkbook(stream, new ReadingOptions(true, false))) {
            return workbook.getFirstSheet().read().get(1).stream()
                    .map(cell -> cell.getType() + " " + cell.getRawValue()
                            + (cell.getValue() instanceof Number ? " " + cell.getDataFormatString() : ""))
                    .toList();
        }
    }
}
