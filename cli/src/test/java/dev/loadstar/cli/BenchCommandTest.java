package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchCommandTest {
    @TempDir
    Path folder;

    @Test
    void printsTheFiguresOfEachBackend() {
        Map<String, String> environment = Map.of("LOADSTAR_POSTGRES_URL", PostgresServer.url());
        assertThat(Outcome.run(false, environment, "bench", "--rows", 2000, "--backends", "sqlite,duckdb,postgres")
                        .succeeded()
                        .out())
                .contains("Synthetic taxi data: 2,000 trips as csv, of which the rules keep 1,960.")
                .containsPattern("measure +sqlite +duckdb +postgres")
                .containsPattern("load time( +[\\d.]+ s){3}")
                .containsPattern("rows per second( +[\\d,]+){3}")
                .containsPattern("size on disk( +[\\d.]+ [kM]B){3}")
                .containsPattern("query top_zones( +[\\d,.]+ ms){3}")
                .contains("The checksums of every table agree");
    }

    @Test
    void parquetHoldsTheSameTrips() {
        assertThat(Outcome.of(
                                "bench",
                                "--rows",
                                2000,
                                "--backends",
                                "sqlite",
                                "--format",
                                "parquet",
                                "--runs",
                                2,
                                "--json")
                        .succeeded()
                        .out())
                .contains("\"synthetic\":true", "\"facts\":1960", "\"runs\":2", "\"agree\":true")
                .containsPattern("\"sqlite\":\\{\"load_seconds\":[\\d.]+,\"rows_per_second\":\\d+");
    }

    @Test
    void generatesTheSameDataEachTimeAndOverwritesNothing() throws IOException {
        for (String name : List.of("one", "other")) {
            Outcome.of("bench", "--rows", 5000, "--generate", folder.resolve(name))
                    .succeeded();
        }
        Outcome.of("bench", "--rows", 1, "--generate", folder.resolve("one")).failed(2, "is not empty");
        Path trips = folder.resolve("one/trips.csv");
        assertThat(trips).hasSameBinaryContentAs(folder.resolve("other/trips.csv"));
        assertThat(Files.readAllLines(trips))
                .hasSize(5001)
                .allMatch(line -> line.split(",", -1).length == 19)
                .anyMatch(line -> line.endsWith(",,"));
        assertThat(Outcome.of("build", folder.resolve("one"), "--json")
                        .succeeded()
                        .out())
                .containsPattern("\"january\":[1-9]\\d*,\"forwards\":[1-9]\\d*,\"no_refund\":[1-9]");
    }

    @Test
    void refusesBadOptionsBeforeItGeneratesTheData() {
        Outcome.of("bench", "--rows", 0).failed(2, "--rows takes");
        Outcome.of("bench", "--runs", 0).failed(2, "--runs takes");
        Outcome.of("bench", "--format", "xml").failed(2, "csv or parquet");
        assertThat(Outcome.of("bench", "--backends", "dukdb")
                        .failed(2, "Did you mean 'duckdb'?")
                        .err())
                .doesNotContain("generate");
    }
}
