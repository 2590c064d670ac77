package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompareCommandTest {
    @TempDir
    Path folder;

    @Test
    void showsTimesSizesAndOneChecksumPerTableOnAllThree() throws IOException {
        Project.cafe(folder, "sqlite");
        Map<String, String> environment = Map.of("LOADSTAR_POSTGRES_URL", PostgresServer.url());
        String out = Outcome.run(false, environment, "compare", folder, "--backends", "sqlite,duckdb,postgres")
                .succeeded()
                .out();
        assertThat(out)
                .containsPattern("step +sqlite +duckdb +postgres")
                .containsPattern("load fact_sale( +\\d+\\.\\d\\d s){3}")
                .containsPattern("size on disk( +[\\d.]+ [kM]B){3}")
                .containsPattern("fact_sale +8  (\\p{XDigit}{12})  \\1  \\1")
                .contains("The backends agree");
        assertThat(folder).isDirectoryNotContaining("glob:**/warehouse.*");
    }

    @Test
    void warnsOfABackendThatIsNamedButNotCompared() throws IOException {
        Project.cafe(folder, "sqlite");
        assertThat(Outcome.of("compare", folder, "--backends", "sqlite", "--backend", "postgres")
                        .succeeded()
                        .err())
                .contains("--backend 'postgres' is not compared");
    }

    @Test
    void refusesAnUnknownBackend() throws IOException {
        Project.cafe(folder, "sqlite");
        Outcome.of("compare", folder, "--backends", "sqlite,dukdb").failed(2, "Did you mean 'duckdb'?");
    }

    @Test
    void aDisagreementIsADataFailureWithTheRows() throws IOException {
        Files.writeString(folder.resolve("loadstar.yaml"), """
    name: shop
    sources:
      a:
        sql: {sqlite: select 7 as id, duckdb: select 8 as id}
        columns: {id: integer}
    """);
        Outcome.of("compare", folder)
                .failed(
                        1,
                        "The backends disagree on stg_a.",
                        "stg_a: sqlite has a row that duckdb lacks: id=7",
                        "stg_a: duckdb has a row that sqlite lacks: id=8");
    }

    /** SQLite compensates for rounding as it adds, and the others do not. */
    @Test
    void sumsOfDoublesAgreeWithinTheTolerance() throws IOException {
        writeWeights("select * from stg_raw");
        Map<String, String> environment = Map.of("LOADSTAR_POSTGRES_URL", PostgresServer.url());
        assertThat(Outcome.run(false, environment, "compare", folder, "--backends", "sqlite,duckdb,postgres")
                        .succeeded()
                        .out())
                .contains("The backends agree", "sums of doubles in fact_load agree within the tolerance of 1e-9");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"select shop, kg * 1.000001 as kg from stg_raw", "select upper(shop) as shop, kg from stg_raw"})
    void anyOtherDifferenceBesideSuchSumsFails(String query) throws IOException {
        writeWeights(query);
        Outcome.of("compare", folder)
                .failed(
                        1,
                        "disagree on stg_weights, fact_load.",
                        "fact_load: sqlite has a row that duckdb lacks: shop='a'");
    }

    @Test
    void timesTheSavedQueriesAndAllowsWhatMayDiffer() throws IOException {
        writeQueries("select 2 as n, true as yes union all select 1, false");
        Map<String, String> environment = Map.of("LOADSTAR_POSTGRES_URL", PostgresServer.url());
        Outcome outcome = Outcome.run(false, environment, "compare", folder, "--backends", "sqlite,duckdb,postgres")
                .succeeded();
        assertThat(outcome.out())
                .containsPattern("query +rows +sqlite +duckdb +postgres")
                .containsPattern("shops +2( +[\\d,.]+ ms){3}")
                .containsPattern("own +2( +[\\d,.]+ ms){2} +not run")
                .containsPattern("version +1 +[\\d,.]+ ms +not run +not run")
                .contains("The backends agree");
        assertThat(outcome.err()).contains("duckdb cannot answer the query version");
    }

    @Test
    void aSavedQueryThatDiffersFailsWithItsRows() throws IOException {
        writeQueries("select 3 as n, true as yes union all select 1, false");
        Outcome.of("compare", folder)
                .failed(
                        1,
                        "The backends disagree on query own.",
                        "query own: sqlite has a row that duckdb lacks: n=2, yes=1 (row 2)",
                        "query own: duckdb has a row that sqlite lacks: n=3, yes=1 (row 2)");
    }

    private void writeQueries(String onDuckDb) throws IOException {
        Files.writeString(folder.resolve("raw.csv"), "shop,kg\n" + "a,0.1\n".repeat(10) + "B,0.1\nB,0.2\nB,-0.3\n");
        Files.writeString(folder.resolve("loadstar.yaml"), """
    name: shop
    sources:
      raw: {path: raw.csv, columns: {kg: double}}
    facts:
      load: {grain: one row per parcel, from: raw, columns: [shop, kg]}
    metrics:
      weight: {fact: load, value: sum(kg)}
    queries:
      shops: {metrics: [weight], by: [shop], materialize: true}
      version: {sql: select sqlite_version()}
      own:
        sql:
          sqlite: select 1 as n, 0 as yes union all select 2, 1
          duckdb: %s
    """.formatted(onDuckDb));
    }

    private void writeWeights(String onDuckDb) throws IOException {
        Files.writeString(
                folder.resolve("raw.csv"), "shop,kg\n" + "a,0.1\n".repeat(10) + "B,0.1\nB,0.2\nB,-0.3\n,2\nc,\n");
        Files.writeString(folder.resolve("loadstar.yaml"), """
    name: shop
    sources:
      raw: {path: raw.csv, columns: {kg: double}}
      weights:
        sql:
          sqlite: select * from stg_raw
          postgres: select * from stg_raw
          duckdb: %s
        columns: {shop: text, kg: double}
    facts:
      load:
        grain: one row per shop
        from: weights
        columns: {shop: shop, total: sum(kg), mean: avg(kg), parcels: count(*)}
    """.formatted(onDuckDb));
    }
}
