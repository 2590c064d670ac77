package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueryCommandTest {
    @TempDir
    static Path folder;

    private static Project shop;

    @BeforeAll
    static void build() throws IOException {
        shop = new Project(folder, List.of());
        Files.writeString(folder.resolve("sales.csv"), """
            city,year,amount
            Oslo,2024,1200.50
            Oslo,2025,-0.25
            =Rome,2025,3000.00
            ,2025,1.00
            """);
        Files.writeString(folder.resolve("loadstar.yaml"), """
            name: shop
            sources:
              sales: {path: sales.csv, columns: {year: integer, amount: "decimal(10,2)"}}
            facts:
              sale: {grain: one row per sale, from: sales, columns: [city, year, amount]}
            metrics:
              revenue: {fact: sale, value: sum(amount), format: "$#,##0", description: What was sold.}
              exact: {fact: sale, value: sum(amount)}
              sales: {fact: sale, value: count(*)}
              basket: revenue / sales
            queries:
              cities: {metrics: exact, by: city, where: year = 2025, order: exact desc, limit: 2}
              years: {sql: select year from fact_sale order by 1, description: In SQL.}
            """);
        shop.run("build").succeeded();
    }

    @Test
    void aTableFormatsMetricsAndLeavesOtherNumbersAlone() {
        assertThat(shop.run("query", "--metrics", "revenue, exact", "--metrics", "basket", "--by", "year")
                        .succeeded()
                        .out())
                .isEqualTo("""
                    year  revenue     exact    basket
                    ----  -------  --------  --------
                    2024   $1,201  1,200.50   1,200.5
                    2025   $3,001  3,000.75  1,000.25
                    (2 rows)
                    """);
    }

    @Test
    void aProgramGetsTheValuesAsTheyAre() {
        assertThat(csv("cities")).isEqualTo("city,exact\n=Rome,3000.00\n,1.00\n");
        assertThat(shop.run("query", "--metrics", "revenue", "--format", "json")
                        .succeeded()
                        .out())
                .isEqualTo("[\n{\"revenue\":4201.25}\n]\n");
    }

    @Test
    void conditionsAddToASavedQueryAndOtherOptionsReplaceItsOwn() {
        assertThat(csv("cities", "--where", "city in ('Oslo', 'Bonn')")).isEqualTo("city,exact\nOslo,-0.25\n");
        assertThat(csv("cities", "--having", "exact > 0", "--having", "exact < 2"))
                .isEqualTo("city,exact\n,1.00\n");
        assertThat(csv("cities", "--metrics", "sales", "--order", "city desc", "--limit", "3"))
                .isEqualTo("city,sales\nOslo,1\n=Rome,1\n,1\n");
        assertThat(csv("cities", "--by", "")).isEqualTo("exact\n3000.75\n");
    }

    @Test
    void aQueryInSqlTakesOnlyALimit() {
        assertThat(csv("years", "--limit", "2")).isEqualTo("year\n2024\n2025\n");
        shop.run("query", "years", "--where", "year = 2024").failed(2, "written in SQL");
    }

    @Test
    void withNothingToAskItListsWhatThereIs() {
        assertThat(shop.run("query", "--url", "jdbc:sqlite:unbuilt.sqlite")
                        .succeeded()
                        .out())
                .contains(
                        "cities  exact by city",
                        "years   In SQL.",
                        "revenue  What was sold.",
                        "basket   revenue / sales");
    }

    @Test
    void theSqlThatIsShownGivesTheAnswerAndIsNotRun() {
        assertThat(shop.rows(shop.run("query", "--metrics", "sales", "--by", "year", "--show-sql")
                        .succeeded()
                        .out()))
                .containsExactly("2024,1", "2025,3");
        String failing = "cast(city as integer) > 0";
        shop.run("query", "cities", "--where", failing, "--show-sql").succeeded();
        assertThat(shop.run("query", "cities", "--where", failing).exit()).isNotZero();
    }

    @Test
    void mistakesNameTheirCure() {
        shop.run("query", "citys").failed(2, "Did you mean 'cities'?");
        shop.run("query", "revenue").failed(2, "--metrics revenue");
        shop.run("query", "--metrics", "revenu").failed(2, "Did you mean 'revenue'?");
        shop.run("query", "cities", "--where", "cty = 'x'")
                .failed(2, "fact_sale does not reach", "Did you mean 'city'?");
        shop.run("query", "cities", "--where", "true; drop table fact_sale").failed(2, ";");
        shop.run("query", "--by", "city").failed(2, "--metrics");
        shop.run("query", "cities", "--limit", "-1").failed(2, "whole number");
        shop.run("query", "cities", "--format", "xlsx").failed(2, "--output");
    }

    @Test
    void aQuestionOfMoreRolesThanAnEngineJoinsIsRefused(@TempDir Path wide) throws IOException {
        List<String> roles =
                IntStream.rangeClosed(1, 61).mapToObj(role -> "r" + role).toList();
        Files.writeString(wide.resolve("in.csv"), "code\na\n");
        Files.writeString(wide.resolve("loadstar.yaml"), """
            name: wide
            sources: {events: {path: in.csv}}
            dimensions: {kind: {key: code, columns: [code], rows: [[a]]}}
            facts: {event: {grain: one row per event, from: events, dimensions: {%s}}}
            metrics: {events: {fact: event, value: count(*)}}
            """.formatted(roles.stream()
                .map(role -> role + ": {dimension: kind, by: code}")
                .collect(Collectors.joining(", "))));
        Outcome.of("build", wide).succeeded();
        String sixty = roles.stream().skip(1).map(role -> role + ".code").collect(Collectors.joining(","));
        assertThat(Outcome.of("query", wide, "--metrics", "events", "--by", sixty, "--format", "csv")
                        .succeeded()
                        .out())
                .endsWith("a,".repeat(60) + "1\n");
        Outcome.of("query", wide, "--metrics", "events", "--by", sixty + ",r1.code")
                .failed(2, "60 roles");
    }

    private static String csv(String... arguments) {
        return shop.run(
                        "query",
                        Stream.concat(Stream.of(arguments), Stream.of("--format", "csv"))
                                .toArray(String[]::new))
                .succeeded()
                .out();
    }
}
