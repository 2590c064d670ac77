package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands on a model with transforms and saved selects. */
class TransformCommandsTest {
    private static final String MODEL = """
        name: depot
        sources:
          raw: {path: raw.csv, columns: {kg: double, fee: "decimal(9,2)"}}
        transforms:
          doubled: {select: "select shop, total + total as twice, fees, parcels from totals"}
          totals: {file: totals.sql, key: shop}
        dimensions:
          shop: {from: doubled, key: shop, columns: [shop, twice]}
        facts:
          load: {grain: one row per shop, from: doubled, columns: [shop, twice, fees]}
        metrics:
          most: {fact: load, value: max(twice)}
        queries:
          heaviest: {metrics: most, by: shop}
          ranked:
            select: with t as (select shop, sum(kg) as kg, sum(fee) as fees from raw group by 1) select * from t order by kg desc
          none: {select: "select fees, date '2024-01-01' as day from fact_load where shop = 'z'"}
        """;

    @TempDir
    Path folder;

    private Project project;

    /** SQLite compensates for rounding as it adds, so there a has as much as c, and elsewhere less. */
    @BeforeEach
    void write() throws IOException {
        Files.writeString(folder.resolve("loadstar.yaml"), MODEL);
        Files.writeString(
                folder.resolve("totals.sql"),
                "select shop, sum(kg) as total, sum(fee) as fees, count(*) as parcels from raw group by 1");
        Files.writeString(
                folder.resolve("raw.csv"),
                "shop,kg,fee\n" + "a,0.1,1.25\n".repeat(10) + "b,0.1,1\nb,0.2,1\nb,-0.3,1\nc,1,1\n");
        project = new Project(folder, List.of("--backend", "sqlite"));
    }

    @Test
    void compareToleratesASumWhereverItIsPassedOn() {
        assertThat(Outcome.of("compare", folder).succeeded().out())
                .contains(
                        "The backends agree",
                        "in stg_doubled, stg_totals, dim_shop, fact_load agree within the tolerance");
    }

    @Test
    void compareToleratesNothingInOtherColumnsAndNamesTheFirst() throws IOException {
        project.edit("loadstar.yaml", "sources:", """
            sources:
              odd:
                sql: {sqlite: "select '1' as n, '1.0' as x", duckdb: "select '1' as n, '1.0000000000000002' as x"}
                columns: {n: integer, x: double}""");
        project.edit(
                "loadstar.yaml",
                "transforms:",
                "transforms:\n  both: {select: 'select n, sum(x) as s, max(x) as m from odd group by 1'}");
        project.edit("loadstar.yaml", "queries:", "queries:\n  top: {select: 'select s, m from stg_both'}");
        Outcome.of("compare", folder)
                .failed(
                        1,
                        "disagree on stg_odd, stg_both, query top.",
                        "stg_odd: sqlite has a row that duckdb lacks: n=1, x=1; differs first in x",
                        "stg_both: sqlite has a row that duckdb lacks: n=1, m=1; differs first in m",
                        "(row 1); differs first in m");
    }

    @Test
    void theLedgerSaysWhatATransformReadAndMade() {
        String note = "stg_totals: 14 rows read by its select, which now gives 3";
        assertThat(project.run("build").succeeded().out()).contains(note);
        assertThat(project.run("runs", "1").succeeded().out()).contains(note);
        assertThat(project.run("build").succeeded().out()).doesNotContain("by its select");
    }

    @Test
    void validateAndProfileHaveItsColumns() {
        assertThat(project.run("validate").succeeded().out()).containsPattern("stg_totals +shop, total, fees, parcels");
        assertThat(project.run("profile").succeeded().out())
                .contains("totals: 3 rows")
                .containsPattern("parcels +integer +0 +3 +1 +10")
                .containsPattern("holds +stg_totals");
    }

    @Test
    void theDagsTasksRunInTheirOrder() throws IOException {
        assertThat(project.run("airflow").succeeded().out()).contains("SOURCES = [\"raw\", \"totals\", \"doubled\"]");
        project.run("stage", "totals").failed(2, "raw");
        Stream.of("raw", "totals", "doubled")
                .forEach(name -> project.run("stage", name).succeeded());
        project.run("build", "--staged-source=raw", "--staged-source=totals", "--staged-source=doubled")
                .succeeded();
        assertThat(project.rows("select count(*) from fact_load")).containsExactly("3");

        project.edit("totals.sql", "from raw", "from raw where shop <> '${env:SHOP}'");
        project.run("airflow").failed(2, "The select of 'totals' cannot be read");
    }

    @Test
    void aTransformIsNotStagedOverAnInputThatHasOtherColumnsByNow() throws IOException {
        project.run("build").succeeded();
        project.edit("totals.sql", "count(*) as parcels", "count(*) > 1 as parcels");
        project.run("stage", "doubled").failed(2, "reads 'totals', which was staged with other columns");
        project.run("stage", "doubled", "totals").succeeded();
    }

    @Test
    void aRoleThroughARoleHasALineage() throws IOException {
        project.edit(
                "loadstar.yaml",
                "from: doubled, columns:",
                "from: doubled, dimensions: {seller: {dimension: shop, by: shop}, twin: {dimension: shop, by: seller.shop}}, columns:");
        project.run("build").succeeded();
        Path page = folder.resolve("depot.html");
        project.run("report", "--output", page.toString()).succeeded();
        assertThat(Files.readString(page)).contains("data-column=\"twin_key\" data-from=\"dim_shop/shop\"");
    }

    @Test
    void aSavedSelectIsListedShownAndExportedWithItsTypes() throws IOException, SQLException {
        project.run("build").succeeded();
        assertThat(project.run("query").succeeded().out()).containsPattern("ranked +a select");
        assertThat(project.run("query", "ranked", "--show-sql").succeeded().out())
                .contains("stg_raw");
        assertThat(project.answer("ranked", "--limit", "1")).containsExactly("a,1,12.50");
        project.run("query", "ranked", "--by", "shop").failed(2, "'ranked' is a select, so only --limit");

        Path file = folder.resolve("none.parquet");
        project.run("query", "none", "--output", file.toString()).succeeded();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("select * from '" + file + "'")) {
            assertThat(rows.getMetaData().getColumnTypeName(1)).matches("DECIMAL\\(\\d+,2\\)");
            assertThat(rows.getMetaData().getColumnTypeName(2)).isEqualTo("DATE");
        }

        Path link = Files.createSymbolicLink(folder.resolve("link.csv"), folder.resolve("totals.sql"));
        project.run("query", "ranked", "--output", link.toString()).failed(2, "it is the select of 'totals'");
    }

    @Test
    void initLeavesSqlFilesAlone() throws IOException {
        Files.delete(folder.resolve("loadstar.yaml"));
        String select = Files.readString(folder.resolve("totals.sql"));
        project.run("init", "--from", folder.toString()).succeeded();
        assertThat(folder.resolve("totals.sql")).hasContent(select);
        assertThat(folder.resolve("loadstar.yaml")).content().doesNotContain("totals");
    }

    @Test
    void anExcludedColumnLeavesTheRejectsBehindATransformAndTheOthersStay() throws IOException {
        Files.writeString(folder.resolve("raw.csv"), "shop,phone\na,555-0100\n");
        Files.writeString(folder.resolve("loadstar.yaml"), """
            name: depot
            sources:
              raw: {path: raw.csv}
            transforms:
              calls: {select: "select shop, phone as contact from raw"}
            dimensions:
              shop: {key: code, columns: [code], rows: [[z]]}
            facts:
              call: {grain: one row per call, from: calls, dimensions: {shop: {by: shop, missing: reject}}}
            """);
        project.run("build").succeeded();
        String first = "select * from loadstar_rejects where run = 1";
        assertThat(project.rows(first)).singleElement().asString().contains("555-0100");
        project.edit("loadstar.yaml", ", phone as contact", "");
        project.edit("loadstar.yaml", "path: raw.csv", "path: raw.csv, exclude: [phone]");
        project.run("stage", "raw", "calls").succeeded();
        assertThat(project.rows(first))
                .singleElement()
                .asString()
                .contains("\"\"shop\"\":\"\"a\"\"")
                .doesNotContain("555-0100");
    }
}
