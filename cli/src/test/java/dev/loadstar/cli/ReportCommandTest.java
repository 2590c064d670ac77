package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is in the file, and what must not be. */
class ReportCommandTest {
    private static final String SCRIPT = "</script><script>alert(1)</script>";
    private static final String MODEL = """
        name: till
        description: A <b>till</b>
        sources:
          lines:
            path: ${env:INBOX}/lines.csv
            bad_values: reject
            columns: {id: integer, price: "decimal(10,2)"}
        dimensions:
          buyer:
            description: "Who pays, </script> and all"
            from: lines
            key: name
            columns: {name: {value: buyer, description: As on the card}}
        facts:
          sale:
            grain: one row per line
            from: lines
            key: id
            rules: {paid: price > 0}
            dimensions: {buyer: buyer}
            columns: {id: , price: }
            checks: {modest: price < 5000, few_lost: {max_dropped: 90%, warn: true}}
        metrics:
          revenue: {fact: sale, value: sum(price), format: "$#,##0.00"}
          highest: {fact: sale, value: max(id)}
        queries:
          broken: {sql: select nope from fact_sale}
          elsewhere: {sql: {other: select 1}}
          total: {metrics: [revenue, highest]}
          buyers: {metrics: revenue, by: buyer.name, materialize: true}
          long: {sql: "with recursive n(i) as (select 1 union all select i + 1 from n where i < 2001) select i from n"}
        """;
    private static final String LINES = "id,buyer,price\n1,Ada,1200.50\n1,Ada,1200.50\n2,Ada,-1\n3,Rejectee,BADPRICE\n"
            + "9007199254740993," + SCRIPT + ",2\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void itShowsTheAnswersAndTheModelWithoutItsSources(String backend) throws IOException {
        Project project = project(backend, MODEL);
        run(project, "build").succeeded();
        Files.delete(folder.resolve("lines.csv"));

        Outcome outcome = project.run("report", "--output", file().toString()).succeeded();

        String html = Files.readString(file());
        assertThat(answer(html, "total"))
                .containsEntry("chart", "number")
                .containsEntry("rows", List.of(List.of("1202.50", "9007199254740993")))
                .containsEntry("cells", List.of(List.of("$1,202.50", "9,007,199,254,740,993")));
        assertThat(answer(html, "buyers"))
                .containsEntry("chart", "bar")
                .containsEntry("cells", List.of(List.of(SCRIPT, "$2.00"), List.of("Ada", "$1,200.50")));
        assertThat(answer(html, "long")).containsEntry("truncated", true);
        assertThat(words(html, "broken")).contains("could not be answered", "nope");
        assertThat(outcome.err()).contains("The query broken has no answer", "The query elsewhere has no answer");
        assertThat(words(html, "tables/dim_buyer"))
                .contains("Who pays, &lt;/script&gt; and all", "one row per name", "As on the card");
        assertThat(words(html, "tables/fact_sale"))
                .contains("one row per line", "price decimal(10,2)", "paid price &gt; 0", "modest price &lt; 5000")
                .contains("few_lost only warns At most 90% of the rows are filtered or rejected");
        assertThat(words(html, "tables/mart_buyers")).contains("2 rows", "buyer_name text buyer.name");
        assertThat(words(html, "builds"))
                .contains("fact_sale 4 read in run 1", "2 loaded (50%) 1 filtered by paid (25%) 1 duplicate (25%)")
                .contains("4 staged (80%) 1 rejected (20%)");
        assertThat(html)
                .contains("default-src &#39;none&#39;")
                .doesNotContain("<script>alert", "<b>till", "BADPRICE", "Rejectee", "jdbc:", folder.toString());
    }

    @Test
    void afterAnIdleOrAFailedBuildItShowsTheLastLoadsAndNoError() throws IOException {
        Project project = project("sqlite", MODEL);
        run(project, "build").succeeded();
        run(project, "build").succeeded();
        assertThat(words(report(project), "builds"))
                .contains("Run 2 Succeeded", "nothing new to load", "fact_sale 4 read in run 1");

        Files.writeString(folder.resolve("lines.csv"), LINES + "7,Spender,7777.77\n");
        run(project, "build").failed(1, "7777.77");

        String html = report(project);
        assertThat(words(html, "builds"))
                .contains("Run 3 Failed", "as run 2 left it", "fact_sale 4 read in run 1", "stg_lines 6 read in run 3");
        assertThat(html).doesNotContain("7777.77", "Spender");
    }

    @Test
    void noVariableIsFilledIn() throws IOException {
        Project project = project(
                "sqlite",
                MODEL.replace("price > 0", "\"price > 0 and buyer <> '${env:WORD}'\"")
                        .replace("{sql: select nope from fact_sale}", "{sql: \"select ${env:WORD} from fact_sale\"}")
                        .replace("A <b>till</b>", "A till of ${env:WORD}"));
        run(project, "build").succeeded();

        assertThat(report(project))
                .contains("buyer &lt;&gt; '${env:WORD}'", "A till of ${env:WORD}")
                .doesNotContain("hunter2", folder.toString());
    }

    @Test
    void aFailureLeavesTheFileAsItWas() throws IOException {
        Project project = project("sqlite", MODEL);
        Files.writeString(file(), "before");

        assertThat(run(project, "report", "--output", file().toString()).exit()).isNotZero();
        run(project, "report", "--output", folder.resolve("loadstar.yaml").toString())
                .failed(2, "must end in .html");
        run(project, "report", "--output", folder.resolve("no/report.html").toString())
                .failed(2, "folder does not exist");

        assertThat(file()).hasContent("before");
        assertThat(folder.resolve("loadstar.yaml")).hasContent(MODEL);
    }

    private Project project(String backend, String model) throws IOException {
        Project project = Project.cafe(folder, backend);
        Files.writeString(folder.resolve("loadstar.yaml"), model);
        Files.writeString(folder.resolve("lines.csv"), LINES);
        return project;
    }

    private Outcome run(Project project, String command, String... arguments) {
        return Outcome.run(
                false,
                Map.of("INBOX", folder.toString(), "WORD", "hunter2"),
                Stream.of(List.of(command, folder.toString()), List.of(arguments), project.target())
                        .flatMap(List::stream)
                        .toArray());
    }

    private Path file() {
        return folder.resolve("report.html");
    }

    private String report(Project project) throws IOException {
        run(project, "report", "--output", file().toString()).succeeded();
        return Files.readString(file());
    }

    private static Map<String, Object> answer(String html, String query) {
        int start = html.indexOf('{', html.indexOf("data-query=\"" + query + "\""));
        return Json.readObject(html.substring(start, html.indexOf("</script>", start)));
    }

    /** The text of a page or of a query's card. */
    private static String words(String html, String name) {
        int page = html.indexOf("data-page=\"" + name + "\"");
        int start = page >= 0 ? page : html.indexOf("data-query=\"" + name + "\"");
        return html.substring(start, html.indexOf(page >= 0 ? "</section>" : "</article>", start))
                .replaceAll("<[^>]*>", " ")
                .replaceAll("\\s+", " ");
    }
}
