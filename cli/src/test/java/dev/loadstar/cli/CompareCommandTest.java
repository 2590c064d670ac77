package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.cli.output.ComparisonText;
import dev.loadstar.cli.output.Console;
import dev.loadstar.compare.Comparison;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.testkit.PostgresServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompareCommandTest {
    @TempDir
    Path folder;

    @Test
    void showsTimesSizesAndOneChecksumPerTableOnAllThree() throws IOException {
        Project.copy("shop", folder, "sqlite");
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
    void refusesAnUnknownBackend() throws IOException {
        Project.copy("shop", folder, "sqlite");
        Outcome.of("compare", folder, "--backends", "sqlite,dukdb").failed(2, "Did you mean 'duckdb'?");
    }

    /** No model makes two backends disagree, so the comparison is written out here. */
    @Test
    void aDisagreementIsADataFailureWithTheRows() {
        Comparison comparison = new Comparison(
                List.of(build("sqlite", "aaaa"), build("duckdb", "bbbb")),
                List.of(new Comparison.Difference("stg_a", "sqlite", "duckdb", "id = 7")));
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Console console = new Console(out, false, new ByteArrayOutputStream(), false, Map.of());
        assertThatThrownBy(() -> ComparisonText.print(comparison, console.results()))
                .hasMessage("The backends disagree on stg_a.\n  stg_a: sqlite has a row that duckdb lacks: id = 7")
                .isInstanceOfSatisfying(
                        LoadstarException.class,
                        failure -> assertThat(failure.fault().exitCode()).isOne());
        console.results().flush();
        assertThat(out.toString(StandardCharsets.UTF_8)).containsPattern("stg_a +1 +aaaa +bbbb");
    }

    private static Comparison.Build build(String backend, String checksum) {
        List<Ledger.Entry> tables = List.of(new Ledger.Staged("stg_a", 1, 1, 0));
        return new Comparison.Build(
                new Ledger(backend, backend, Duration.ZERO, tables, List.of(), List.of()),
                0,
                Map.of("stg_a", checksum));
    }
}
