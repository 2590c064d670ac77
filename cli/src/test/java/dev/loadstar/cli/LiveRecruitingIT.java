package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.testkit.server.ProvidedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** examples/recruiting-live as its README runs it, against counts that are tallied here from its data files. */
@Tag("servers")
class LiveRecruitingIT {
    private static final Path EXAMPLE = Project.ROOT.resolve("examples/recruiting-live");
    private static final List<String> KINDS = List.of("applied", "hired", "rejected");
    private static final String PAST_THE_LOOKBACK = "40";

    /** What the servers hold: each table's rows, by their first column. */
    private final Map<String, Map<String, String[]>> tables = new HashMap<>();

    private final Map<String, String> environment = new HashMap<>();
    private final List<Project> projects = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void hourlyCountsFollowTheThreeServers() throws IOException, SQLException {
        environment.put("LOADSTAR_MONGODB_URL", ProvidedServer.MONGODB.url());
        environment.put("LOADSTAR_ELASTICSEARCH_URL", ProvidedServer.ELASTICSEARCH.url());
        environment.put(
                "LOADSTAR_MYSQL_URL", SourceDatabase.create("mysql", folder).url());
        for (String backend : List.of("sqlite", "duckdb", "postgres")) {
            projects.add(Project.copy("recruiting-live", folder.resolve(backend), backend));
        }

        seed("monday");
        buildsTheTally("18,0,0");

        seed("tuesday");
        String[] tooLate = tables.get("events").remove(PAST_THE_LOOKBACK);
        buildsTheTally("36,2,2");
        for (Project project : projects) {
            assertThat(rows(project, "select source, last_update_time from loadstar_watermarks order by source"))
                    .containsExactly(
                            "applications,2024-03-05 20:13:00",
                            "events,2024-03-05 20:13:00",
                            "positions,2024-03-05 08:10:00",
                            "stores,2024-03-05 08:05:00");
        }

        tables.get("events").put(PAST_THE_LOOKBACK, tooLate);
        buildsTheTally("36,2,3", "--refresh");
    }

    private void seed(String day) throws IOException {
        String exports = environment.entrySet().stream()
                .map(variable -> "export " + variable.getKey() + "='" + variable.getValue() + "'\n")
                .collect(Collectors.joining());
        new Shell(EXAMPLE)
                .run(exports + "java -XX:TieredStopAtLevel=1 -cp \"$INSTALLED/lib/*\" Seed.java data/" + day)
                .succeeded();
        for (String table : List.of("stores", "positions", "applications", "events")) {
            Files.readAllLines(EXAMPLE.resolve("data/" + day + "/" + table + ".csv")).stream()
                    .skip(1)
                    .map(line -> line.split(",", -1))
                    .forEach(row -> tables.computeIfAbsent(table, name -> new HashMap<>())
                            .put(row[0], row));
        }
    }

    private void buildsTheTally(String headline, String... options) {
        for (Project project : projects) {
            run(project, "build", options);
            assertThat(rows(project, """
                select d.date, hour_key, s.code as store, region, title, c.code as channel, applicants, hires, rejections
                from fact_hiring join dim_date d using (date_key) join dim_store s using (store_key)
                  join dim_position using (position_key) join dim_channel c using (channel_key)""")).as("%s", project.folder()).containsExactlyInAnyOrderElementsOf(tally());
            assertThat(run(project, "query", "headline", "--format", "csv")).endsWith("\n" + headline + "\n");
        }
    }

    private List<String> rows(Project project, String query) {
        return run(project, "sql", query, "--format", "csv").lines().skip(1).toList();
    }

    private String run(Project project, String command, String... options) {
        List<String> arguments =
                new ArrayList<>(List.of(command, project.folder().toString()));
        arguments.addAll(List.of(options));
        arguments.addAll(project.target());
        return Outcome.run(false, environment, arguments.toArray()).succeeded().out();
    }

    private List<String> tally() {
        Map<String, int[]> counts = new HashMap<>();
        for (String[] event : tables.get("events").values()) {
            String[] application = tables.get("applications").get(event[1]);
            String group = String.join(
                    ",",
                    event[3].substring(0, 10),
                    Integer.toString(Integer.parseInt(event[3].substring(11, 13))),
                    application[1],
                    tables.get("stores").get(application[1])[3],
                    tables.get("positions").get(application[2])[1],
                    application[3]);
            counts.computeIfAbsent(group, key -> new int[KINDS.size()])[KINDS.indexOf(event[2])]++;
        }
        List<String> rows = new ArrayList<>();
        counts.forEach((group, count) -> rows.add(group + "," + count[0] + "," + count[1] + "," + count[2]));
        return rows;
    }
}
