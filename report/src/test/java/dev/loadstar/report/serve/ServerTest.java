package dev.loadstar.report.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.answer.Answers;
import dev.loadstar.model.Question;
import dev.loadstar.report.Page;
import dev.loadstar.spi.backend.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server on each engine. */
class ServerTest {
    private static final String TOTAL = "/api/answer?metric=sold";

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void followsTheWarehouseAndTheModel(String backend, @TempDir Path folder) throws IOException {
        try (Site site = new Site(backend, folder, new Limits(3, Duration.ofMinutes(1), 4, Duration.ofMinutes(1)))) {
            assertThat(site.get("/").body()).contains("Nothing is built yet", "loadstar build");
            site.build();
            assertThat(site.get("/").status()).isEqualTo(200);
            assertThat(site.get(TOTAL + "&in.seller.name=O%27Hara+%26+Co&in.seller.name=Ann")
                            .rows())
                    .isEqualTo("[[7]]");
            assertThat(site.get(TOTAL + "&in.seller.name=x%27+or+%27a%27%3D%27a")
                            .rows())
                    .isEqualTo("[[null]]");
            assertThat(site.get(TOTAL + "&at_least.day=2024-01-02&is_null.note").rows())
                    .isEqualTo("[[2]]");
            assertThat(site.get("/api/answer?query=large&metric=sales&by=seller.name&not_in.units=9")
                            .rows())
                    .isEqualTo("[[Ann, 1]]");
            assertThat(site.get("/api/values?metric=sold&column=seller.name&search=hARA")
                            .json())
                    .containsEntry("values", List.of("O'Hara & Co"));
            assertThat(site.get("/api/values?metric=units&column=units").json())
                    .containsEntry("values", List.of("1", "2", "4", "9"));
            Site.Response capped = site.get(TOTAL + "&by=id&limit=1000000");
            assertThat(capped.rows()).isEqualTo("[[1, 1], [2, 4], [3, 2]]");
            assertThat(capped.json()).containsEntry("truncated", true);

            List<CompletableFuture<String>> crowd = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> site.get(TOTAL).rows(), work -> new Thread(work).start()))
                    .limit(12)
                    .toList();
            assertThat(crowd).extracting(CompletableFuture::join).containsOnly("[[16]]");

            site.addSales("5,Ann,100,2024-01-05,\n");
            site.build();
            assertThat(site.get(TOTAL).rows()).isEqualTo("[[116]]");
            site.addToModel("  fresh: {metrics: sales}\n");
            assertThat(site.get("/api/answer?query=fresh").rows()).isEqualTo("[[5]]");
            site.addToModel("  fresh: {metrics: sales, limit: many}\n");
            assertThat(site.get("/").body()).contains("loadstar.yaml", "a whole number");
        }
    }

    @Test
    void aPageThatABuildOvertakesIsRefusedOnlyIfTheTablesChanged(@TempDir Path folder) throws IOException {
        try (Site site = new Site("postgres", folder, Limits.DEFAULT)) {
            site.build();
            assertThat(site.get(TOTAL + "&by=day&not_in.day=2024-01-02").json())
                    .containsEntry("cautions", List.of())
                    .containsKey("timeline");
            try (Answers answers = site.target.loadstar().answers()) {
                site.addSales("5,Ann,100,2024-01-05,\n");
                site.build();
                answers.requireSameTables();
                Path model = site.target.project().resolve("loadstar.yaml");
                Files.writeString(model, Files.readString(model).replace("units: integer", "units: double"));
                site.build();
                assertThatThrownBy(() -> Page.render(answers, Page.Mode.LIVE))
                        .hasMessageContaining("A build changed the tables");
            }
        }
    }

    @Test
    void eachPartOfTopThatAnAddressLeavesUnsaidIsTheSavedOne(@TempDir Path folder) throws IOException {
        try (Site site = new Site("sqlite", folder, Limits.DEFAULT)) {
            site.addToModel("  least: {metrics: sold, by: [note, id], top: {n: 2, per: note, of: sold asc}}\n");
            site.build();
            String least = "/api/answer?query=least";

            assertThat(site.get(least + "&top=1").rows()).isEqualTo("[[gift, 2, 4], [null, 1, 1]]");
            assertThat(site.get(least + "&top=1&of=sold").rows()).isEqualTo("[[gift, 4, 9], [null, 3, 2]]");
            site.addToModel("  least: {metrics: sold, by: [note, id], top: {n: 1, of: sold asc}}\n");
            assertThat(site.get(least + "&per=note").rows()).isEqualTo("[[gift, 2, 4], [null, 1, 1]]");
            assertThat(site.get(least + "&of=sold").rows()).isEqualTo("[[gift, 4, 9]]");
            assertThat(site.get(TOTAL + "&by=note&per=note").body()).contains("need `top`");
        }
    }

    /** The second query gives rows at once, and then no more for ever. */
    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void stopsAQueryThatDoesNotEnd(String backend, @TempDir Path folder) throws IOException {
        try (Site site = new Site(backend, folder, new Limits(1000, Duration.ofSeconds(1), 1, Duration.ZERO))) {
            site.build();
            String numbers = "with recursive n(i) as (select cast(1 as bigint) union all select i + 1 from n) ";
            site.addToModel("  endless: {sql: \"" + numbers + "select max(i) from n\"}\n" + "  stalling: {sql: \""
                    + numbers + "select i from n where i <= 1000\"}\n");
            for (String query : List.of("endless", "stalling")) {
                assertThat(site.get("/api/answer?query=" + query).body()).contains("took longer than 1 s");
            }
            site.addToModel("");
            site.addSales("5,Ann,100,2024-01-05,\n");
            site.build();
            assertThat(site.target.loadstar().query(Question.of("sold")).rows()).containsExactly(List.of(116L));
        }
    }

    /** DuckDB lets no build in meanwhile. */
    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgres"})
    void oneRequestSeesOneStarEvenAfterAQueryFails(String backend, @TempDir Path folder) throws IOException {
        try (Site site = new Site(backend, folder, Limits.DEFAULT)) {
            site.build();
            site.addToModel("  broken: {sql: select missing from fact_sale}\n");
            try (Answers answers = site.target.loadstar().answers()) {
                site.addToModel("");
                site.addSales("5,Bo,100,2024-01-05,\n");
                site.build();
                assertThat(answers.to(Question.of("sold")).fetch().rows()).containsExactly(List.of(16L));
                assertThatThrownBy(() -> answers.to("broken").fetch()).hasMessageContaining("missing");
                assertThat(answers.to(Question.of("sold")).fetch().rows()).containsExactly(List.of(16L));
            }
            assertThat(site.get(TOTAL).rows()).isEqualTo("[[116]]");
        }
    }

    @Test
    void aDuckDbFileIsBusyWhileItIsWritten(@TempDir Path folder) throws IOException, SQLException {
        try (Site site = new Site("duckdb", folder, Limits.DEFAULT)) {
            site.build();
            try (Connection unused = site.target.warehouse().connect(Warehouse.Access.WRITE)) {
                assertThat(site.get("/").body()).contains("The warehouse is busy");
                assertThat(site.get(TOTAL).json()).containsEntry("passing", true);
            }
            assertThat(site.get(TOTAL).rows()).isEqualTo("[[16]]");
        }
    }
}
