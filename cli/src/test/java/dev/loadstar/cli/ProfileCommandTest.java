package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.text.Json;
import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileCommandTest {
    @TempDir
    Path folder;

    @BeforeEach
    void writeProject() throws IOException {
        Files.writeString(folder.resolve("loadstar.yaml"), """
                name: shop
                sources:
                  stores: {path: stores.csv, key: code}
                  sales: {path: sales.csv, columns: {units: integer, sold: date}, checks: {never: units < 0}}
                dimensions:
                  store: {from: stores, key: code, columns: [code, city], duplicates: fail}
                  date: {calendar: {}}
                facts:
                  sale:
                    grain: one row per ticket
                    from: sales
                    key: ticket
                    dimensions: {store: store, date: sold}
                    columns: [ticket, units]
                """);
        Files.writeString(
                folder.resolve("stores.csv"),
                "code,city,zip,rent\nOSL,Oslo,0150,1.5\nOSL,Bergen,5003,20\nROM,,00100,3.25\n");
        Files.writeString(folder.resolve("sales.csv"), """
                ticket,store,units,sold
                1,OSL,1,2024-01-01
                2,BRN,2,2024-01-02
                3,BRN,3,
                3,BRN,4,
                4,OSL,n/a,2024-01-03
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void measuresColumnsAndCountsWhatBreaksEachClaim(String backend) {
        Map<String, String> environment =
                backend.equals("postgres") ? Map.of("LOADSTAR_POSTGRES_URL", PostgresServer.url()) : Map.of();
        String out = Outcome.run(false, environment, "profile", folder, "--backend", backend)
                .succeeded()
                .out();
        assertThat(out)
                .contains("stores: 3 rows", "Unique: zip, rent.", "sales: 4 rows", "Unique: units.")
                .containsPattern("city +text +1 +2 +Bergen +Oslo")
                .containsPattern("zip +text +0 +3 +00100 +5003")
                .containsPattern("rent +text \\(could be decimal\\(15,2\\)\\)")
                .containsPattern("sold +date +2 +2 +2024-01-01 +2024-01-02")
                .contains(
                        "broken  stg_sales: values fit their types, but for 1 row",
                        "holds   stg_stores: the key (code) is never NULL",
                        "broken  stg_stores: the key (code) never repeats, but for 2 rows",
                        "broken  dim_store: rows that share the key (code) agree, but for 1 row",
                        "broken  fact_sale: rows that share the key (ticket) agree, but for 2 rows",
                        "broken  fact_sale: the role 'store' finds its member in dim_store, but for 2 rows",
                        "holds   fact_sale: the role 'date' finds its member in dim_date")
                .containsPattern("'BRN' +2");
        assertThat(folder).isDirectoryNotContaining("glob:**/warehouse.*");
    }

    @Test
    void aJoinThatWouldMultiplyRowsBreaksNoOtherClaim() throws IOException {
        Files.writeString(folder.resolve("loadstar.yaml"), """
                name: shop
                sources: {stores: {path: stores.csv}, sales: {path: sales.csv}}
                facts:
                  sale: {grain: g, from: sales, join: {stores: store = stores.code}, key: units, columns: {units: units, city: stores.city}}
                """);
        assertThat(Outcome.of("profile", folder).succeeded().out())
                .contains(
                        "broken  fact_sale: the key of the join 'stores' never repeats in stg_stores, but for 2 rows",
                        "broken  fact_sale: the join 'stores' finds its row in stg_stores, but for 3 rows",
                        "holds   fact_sale: rows that share the key (units) agree");
    }

    @Test
    void printsTheSameAsJson() {
        String out = Outcome.of("profile", folder, "--json").succeeded().out();
        assertThat(Json.readObject(out)).containsOnlyKeys("sources", "claims");
        assertThat(out)
                .contains(
                        "\"units\":{\"type\":\"integer\",\"could_be\":null,\"nulls\":0,\"distinct\":4,\"min\":1,\"max\":4}",
                        "\"holds\":false,\"rows\":2,\"examples\":{\"columns\":[\"store\",\"rows\"],\"rows\":[[\"BRN\",2]]}");
    }
}
