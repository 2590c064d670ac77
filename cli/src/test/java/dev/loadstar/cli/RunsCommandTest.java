package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.Loadstar;
import dev.loadstar.internal.project.RecordedRuns;
import dev.loadstar.ledger.Progress;
import dev.loadstar.spi.backend.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunsCommandTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void showsWhatEachRunDidAndWhetherItStillLives(String backend) throws IOException, SQLException {
        Project cafe = Project.cafe(folder, backend);
        cafe.run("runs").failed(2, "no warehouse");
        Map<String, Object> built = cafe.run("build", "--json").succeeded().json();
        assertThat(cafe.run("runs", "1", "--json").succeeded().json())
                .containsEntry("status", "ok")
                .containsEntry("tables", built.get("tables"))
                .containsEntry("error", null);

        Loadstar loadstar = Loadstar.project(folder).backend(backend);
        if (backend.equals("postgres")) {
            loadstar = loadstar.url(cafe.target().get(3)).schema(cafe.target().get(5));
        }
        List<String> during = new ArrayList<>();
        loadstar.progress(new Progress() {
                    @Override
                    public void recorded(long run) {
                        during.add(cafe.run("runs", "--limit", "1", "--json")
                                .succeeded()
                                .out());
                        during.add(cafe.run("runs", "2", "--json").succeeded().out());
                    }
                })
                .build();
        assertThat(during).hasSize(2).allMatch(json -> json.contains("{\"run\":2,\"status\":\"running\""));

        cafe.edit("data/customers.csv", "email", "mail");
        Outcome failed = cafe.run("build", "--json");
        assertThat(cafe.run("runs", "3").succeeded().out())
                .contains("failed", String.valueOf(failed.json().get("error")));

        RecordedRuns runs = (RecordedRuns) loadstar.runs();
        try (Connection connection = runs.warehouse().connect(Warehouse.Access.WRITE);
                Statement statement = connection.createStatement()) {
            statement.execute("update loadstar_runs set status = 'running', seconds = null where run = 3");
        }
        assertThat(cafe.run("runs").succeeded().out().lines().skip(2))
                .extracting(line -> line.strip().replaceAll(" +20\\d\\d-.*", ""))
                .containsExactly("3  interrupted", "2  ok", "1  ok");
        Path report = folder.resolve("report.html");
        cafe.run("report", "--output", report.toString()).succeeded();
        assertThat(report).content().contains(">Interrupted<").doesNotContain(">Running<");
        assertThat(cafe.rows("select status from loadstar_runs where run = 3")).containsExactly("running");
        cafe.run("runs", "4").failed(2, "There is no run 4");
    }

    @Test
    void namesTheChecksThatWarnedBesideOk() throws IOException {
        Project shop = Project.cafe(folder, "sqlite");
        Files.writeString(folder.resolve("loadstar.yaml"), """
                name: shop
                dimensions:
                  size: {key: code, columns: [code], rows: [[s]], checks: {many: {check: count(*) > 1, warn: true}}}
                """);
        shop.run("build").succeeded();
        shop.edit("loadstar.yaml", "> 1", "> 0");
        shop.run("build").succeeded();

        assertThat(shop.run("runs").succeeded().out()).containsPattern("1  ok .* dim_size.many");
        assertThat(shop.run("runs", "1", "--json").succeeded().json())
                .containsEntry("status", "ok")
                .containsEntry("failing_checks", List.of("dim_size.many"));
        assertThat(shop.run("runs", "2").succeeded().out()).doesNotContain("failing");
    }

    @Test
    void refusesWhatIsNoNumber() {
        Outcome.of("runs", folder, "last").failed(2, "ID is a run's number");
        Outcome.of("runs", folder, "--limit", "0").failed(2, "--limit");
        Outcome.of("runs", "7")
                .failed(2, "There is no loadstar.yaml in " + Path.of("").toAbsolutePath() + ". ");
    }
}
