package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.text.Json;
import dev.loadstar.testkit.server.Installed;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The text of the DAG. {@code scripts/test-airflow} runs one under Airflow. */
class AirflowCommandTest {
    private static final String SOURCES = """
            sources:
              totals: {sql: "select count(*) as n from stg_recent", columns: {n: integer}}
              recent: {sql: "select id as stg_id from stg_sales", columns: {stg_id: integer}}
              sales: {jdbc: {url: "${env:TILL_URL}", table: sales, password: "${token}"}}
            """;
    private static final String PRINT_CONSTANTS = """
            import ast, json, sys
            tree = ast.parse(open(sys.argv[1], "rb").read())
            compile(tree, "dag", "exec")
            print(json.dumps({n.targets[0].id: ast.literal_eval(n.value) for n in tree.body if isinstance(n, ast.Assign)}))
            """;

    @TempDir
    Path folder;

    @Test
    void stagesAQueryAfterItsInputsAndNeedsNoSource() throws IOException {
        assertThat(Outcome.of("airflow", model(folder, "")).succeeded().out())
                .contains(
                        "\nSOURCES = [\"sales\", \"recent\", \"totals\"]\n",
                        "\nCRON = None\n",
                        "\nTIMEZONE = \"UTC\"\n",
                        "\nRETRIES = 2\n",
                        "\nURL_VARIABLE = None\n");
        assertThat(folder.resolve("warehouse.sqlite")).doesNotExist();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        @daily               | 0 0 * * *
        */20 2-4 * jan mon   | 0,20,40 2,3,4 * 1 1
        5-5 3 * * fri-sun    | 5 3 * * 5,6,0
        0 3 1,15 * 7         | 0 3 1,15 * 0
        0 3 1-31 * mon       | 0 3 * * *
        0 3 */1 * mon        | 0 3 * * 1
        """)
    void writesTheCronSoThatAirflowReadsItAlike(String written, String given) throws IOException {
        model(folder, "timezone: '+05:30'\nschedule: {cron: '" + written + "', retries: 5}");
        assertThat(Outcome.of("airflow", folder).succeeded().out())
                .contains("\nCRON = \"" + given + "\"\n", "\nTIMEZONE = 19800\n", "\nRETRIES = 5\n");
    }

    @Test
    void refusesWhatItCannotWrite() throws IOException {
        model(folder, "schedule: {cron: '0 3 */2 * mon'}");
        Outcome.of("airflow", folder).failed(2, "match either");
        Outcome.of("airflow", folder, "--output", folder.resolve("loadstar.yaml"))
                .failed(2, ".py");
    }

    @Test
    void leavesEverySecretToTheWorkersEnvironment() throws IOException {
        model(folder, "description: ${env:HOOK}\nschedule: {notify: {webhook: '${env:HOOK}'}}");
        Outcome outcome = Outcome.run(
                        false,
                        Map.of("TILL_URL", "jdbc:sqlite:hush.db", "HOOK", "https://example.com/hush"),
                        "airflow",
                        folder,
                        "--backend=postgres",
                        "--url=jdbc:postgresql://hush/db?password=hush",
                        "--var=token=hush")
                .succeeded();
        assertThat(outcome.out() + outcome.err()).doesNotContain("hush");
        assertThat(outcome.out()).contains("\nURL_VARIABLE = \"LOADSTAR_POSTGRES_URL\"\n", "\nVARS = [\"token\"]\n");
        assertThat(outcome.err()).contains("LOADSTAR_POSTGRES_URL, LOADSTAR_VAR_token");
    }

    @Test
    void pythonReadsTheUsersTextAsItWasWritten() throws IOException, InterruptedException {
        String text = "it's \"\"\" \\N{x} {{ ds }} $(date) # CONSTANTS\nsecond line";
        Path project = model(
                Files.createDirectory(folder.resolve(text)),
                "description: " + Json.write(Map.of("text", text + " é😀")).replaceAll("^\\{\"text\":|}$", ""));
        Path file = folder.resolve("dag.py");
        Outcome.of("airflow", project, "--schema", text, "--output", file).succeeded();

        Process python = python(file);
        String printed = new String(python.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(python.waitFor()).as(printed).isZero();
        assertThat(Json.readObject(printed))
                .containsEntry("PROJECT", project.toString())
                .containsEntry("DESCRIPTION", text + " é😀")
                .containsEntry("OPTIONS", List.of("--backend=sqlite", "--schema=" + text));
    }

    private static Process python(Path dag) throws IOException {
        return new ProcessBuilder(Installed.program("python3").toString(), "-c", PRINT_CONSTANTS, dag.toString())
                .redirectErrorStream(true)
                .start();
    }

    private static Path model(Path project, String more) throws IOException {
        Files.writeString(project.resolve("loadstar.yaml"), "name: shop\n" + SOURCES + more + "\n");
        return project;
    }
}
