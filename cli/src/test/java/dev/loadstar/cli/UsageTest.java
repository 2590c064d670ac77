package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.cli.command.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
    @Test
    void helpListsTheCommandsAndTheExitCodes() {
        Outcome help = Outcome.of("--help").succeeded();
        assertThat(help.out()).contains("  build ", "  validate ", "  sql ", "  compare ", "Examples:", "Exit codes:");
        assertThat(help.err()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"build", "validate", "query", "sql", "compare"})
    void eachCommandsHelpHasExamplesAndTheSharedOptions(String command) {
        String help = Outcome.of(command, "--help").succeeded().out();
        assertThat(help)
                .contains("Examples:\n  loadstar " + command + " examples/", "--backend", "--url", "--schema", "--var");
        assertThat(Outcome.of("help", command).out()).isEqualTo(help);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        biuld                          | Unknown command 'biuld'. Did you mean 'build'?
        help slq                       | Did you mean 'sql'?
        --backend duckdb build         | The command comes first
        build --bakend duckdb          | Unknown option '--bakend'. Did you mean '--backend'?
        build . --rebiuld=true         | Did you mean '--rebuild'?
        build --var=data               | --var takes NAME=VALUE
        sql . select --format=cvs      | Did you mean 'csv'?
        build . extra                  | Unexpected argument 'extra'
        build --backend                | Missing required parameter for option '--backend'
        build --var data               | --var takes NAME=VALUE
        build pom.xml                  | pom.xml is a file, but not a loadstar.yaml
        build no/such/project          | no/such/project
        sql                            | The query is missing
        sql src                        | The query is missing
        sql . select --format cvs      | Did you mean 'csv'?
        """)
    void aWrongCommandLineExitsWithTwo(String line, String phrase) {
        assertThat(Outcome.of((Object[]) line.split(" ")).failed(2, phrase).out())
                .isEmpty();
    }

    @Test
    void anEqualsSignMayJoinAnOptionToItsValue(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("loadstar.yaml"), """
            name: joined
            vars: {city: Oslo}
            dimensions:
              shop: {key: code, columns: [code, city], rows: [[a, "${city}"]]}
            """);
        Outcome.of("build", folder, "--backend=sqlite", "--var=city=Rome = Roma")
                .succeeded();
        Outcome answer = Outcome.of("sql", folder, "select city from dim_shop where code = 'a'", "--format=csv");
        assertThat(answer.succeeded().out()).isEqualTo("city\nRome = Roma\n");
        assertThat(Outcome.of("build", "--help").out()).contains("--backend NAME");
    }

    @Test
    void theWarehouseIsNamedWithoutTheDotOfTheCurrentFolder(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("loadstar.yaml"), """
            name: dotted
            dimensions:
              shop: {key: code, columns: [code], rows: [[a]]}
            """);
        Outcome built = Outcome.of("build", folder.resolve(".")).succeeded();
        assertThat(built.out()).contains("Built " + folder.resolve("warehouse.sqlite"));
    }

    @Test
    void noCommandShowsTheOverviewAsAnError() {
        Outcome.of().failed(2, "A command is needed", "Commands:");
    }

    @Test
    void anEmptyProjectIsNotTheCurrentFolder() {
        Outcome.of("build", "").failed(2, "PROJECT is empty");
    }

    @Test
    void anAtSignNamesNoFileOfArguments(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("arguments"), "--help");
        Outcome.of("build", "@" + file).failed(2, "@" + file);
    }

    @Test
    void buildGivesJsonForAUsageMistakeToo() {
        Outcome outcome = Outcome.of("build", "--rebiuld", "--json").failed(2, "--rebiuld");
        assertThat(outcome.json()).containsEntry("status", "failed").containsEntry("tables", Map.of());
        assertThat(outcome.err()).isEqualTo("error: " + outcome.json().get("error") + "\n");
    }

    @Test
    void aMistakeEchoesNoSecretAndNoControlCharacter() {
        String url = "jdbc:postgresql://me:hunter2@127.0.0.1/db?token=hunter2";
        for (Outcome outcome : List.of(
                Outcome.of("build", ".", url, "--json", "--verbose"),
                Outcome.of("build", "--ulr=" + url, "--json", "--verbose"),
                Outcome.of(url, "--verbose"),
                Outcome.of("build", "no\033[2Jproject"))) {
            assertThat(outcome.exit()).isEqualTo(2);
            assertThat(outcome.out() + outcome.err()).doesNotContain("hunter2", "\033");
        }
    }

    @Test
    void aBugOrAFullHeapIsOneMessageUnlessVerbose() {
        assertThat(Failures.explain(new IllegalStateException("at jdbc:x://me:hunter2@host")))
                .hasMessageContainingAll("a bug in loadstar", "IllegalStateException", "--verbose")
                .hasMessageNotContaining("hunter2");
        assertThat(Failures.explain(new IllegalStateException(new OutOfMemoryError())))
                .hasMessageContaining("LOADSTAR_JAVA_OPTS=-Xmx");
    }
}
