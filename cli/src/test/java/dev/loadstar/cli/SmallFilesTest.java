package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Small files share a load, and must be staged as if each had its own. */
class SmallFilesTest {
    @TempDir
    Path folder;

    private Project project(String backend, String columns, String option) throws IOException {
        Path model = Files.createDirectories(folder.resolve("model"));
        Files.writeString(
                model.resolve("loadstar.yaml"),
                "name: small\nsources:\n  sales: {path: '*.csv', incremental: files, columns: {" + columns + "}, "
                        + option + "}\n");
        return new Project(
                model,
                backend.equals("postgres")
                        ? List.of(
                                "--backend",
                                backend,
                                "--url",
                                PostgresServer.url(),
                                "--schema",
                                "small_" + UUID.randomUUID().toString().replace("-", ""))
                        : List.of("--backend", backend));
    }

    private void file(String name, String content) throws IOException {
        Files.writeString(folder.resolve("model").resolve(name), content);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void eachKeepsItsBatchItsRowNumbersAndItsRejects(String backend) throws IOException {
        Project project = project(backend, "n: integer", "bad_values: reject");
        file("a.csv", "n,s\n1,a\n2,\n");
        file("b.csv", "n,s\n");
        file("c.csv", "n,s\n" + ("3," + "c".repeat(999) + "\n").repeat(300));
        file("d.csv", "n,s\n4,d\n4.5,d\n5,d\n");
        file("e.csv", "s,n\ne,6\n");
        project.run("build").succeeded();
        assertThat(
                        project.rows(
                                "select unit, \"rows\", rejected, count(n), sum(n), max(_row) from loadstar_batches"
                                        + " left join stg_sales on _batch = batch group by batch, unit, \"rows\", rejected order by batch"))
                .containsExactly(
                        "a.csv,2,0,2,3,2",
                        "b.csv,0,0,0,,",
                        "c.csv,300,0,300,900,300",
                        "d.csv,2,1,2,9,3",
                        "e.csv,1,0,1,6,1");
        assertThat(project.rows("select \"file\", \"row\" from loadstar_rejects"))
                .containsExactly("d.csv,2");
    }

    @Test
    void moreRowsThanAreHeldAtOnceAllArrive() throws IOException {
        Project project = project("duckdb", "n: integer", "");
        for (int n = 1; n <= 50; n++) {
            file(n + ".csv", "n,s\n" + (n + "," + "x".repeat(2000) + "\n").repeat(100));
        }
        project.run("build").succeeded();
        assertThat(project.rows(
                        "select count(*), count(distinct (_batch, n)), count(distinct (_batch, _row)) from stg_sales"))
                .containsExactly("5000,50,5000");
    }

    @Test
    void aValueThatTheEngineRefusesIsTracedToItsFile() throws IOException {
        Project project = project("sqlite", "n: 'decimal(20,2)'", "");
        file("a.csv", "n\n1\n");
        file("b.csv", "n\n2\n123456789012345678.25\n");
        file("c.csv", "n\n3\nx\n4\n");
        project.run("build").failed(1, "b.csv could not be staged", "in row 2");
    }

    @Test
    void isoDatesStayAsTheyAreBesideAFileWithTheMonthFirst() throws IOException {
        Project project = project("duckdb", "at: timestamp", "");
        file("a.csv", "at\n01/31/2024\n");
        file("b.csv", "at\n2024-03-04\n2024-03-05 10:00\n");
        project.run("build").succeeded();
        assertThat(project.rows("select \"at\"::date from stg_sales order by 1"))
                .containsExactly("2024-01-31", "2024-03-04", "2024-03-05");
    }
}
