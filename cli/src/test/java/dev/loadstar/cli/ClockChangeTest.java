package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.UUID;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two instants that New York's clock shows alike stay two, from each kind of source that has a type for them. */
class ClockChangeTest {
    private static final String TRIPS = """
            create table trips as select * from (values
              (timestamptz '2025-11-02 05:10:00+00', timestamptz '2025-11-02 06:05:00+00'),
              (timestamptz '2025-11-02 06:10:00+00', timestamptz '2025-11-02 07:05:00+00')) t(began, ended)
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sqlite   | path: trips.parquet
            duckdb   | path: trips.parquet
            sqlite   | path: trips.parquet, nulls: [0]
            sqlite   | path: trips.json
            sqlite   | jdbc: {url: "jdbc:duckdb:source.duckdb", table: trips}
            sqlite   | jdbc: {url: "POSTGRES", table: SCHEMA.trips}, incremental: {watermark: ended, deletes: follow}
            postgres | table: SCHEMA.trips
            """)
    void aTripKeepsItsKeyAndItsLength(String backend, String source, @TempDir Path folder)
            throws IOException, SQLException {
        String schema = "trips_" + UUID.randomUUID().toString().replace("-", "");
        if (source.contains("SCHEMA")) {
            execute(PostgresServer.url(), "create schema " + schema, "set search_path = " + schema, TRIPS);
        } else {
            execute(
                    "jdbc:duckdb:" + folder.resolve("source.duckdb"),
                    TRIPS,
                    "copy trips to '" + folder.resolve("trips.parquet") + "'");
            Files.writeString(folder.resolve("trips.json"), """
                    {"began": "2025-11-02T01:10:00-04:00", "ended": "2025-11-02T06:05:00Z"}
                    {"began": "2025-11-02T01:10:00-05:00", "ended": "2025-11-02T07:05:00Z"}
                    """);
        }
        Project project = Project.cafe(folder, backend);
        String origin = source.contains("POSTGRES") ? source.replace("POSTGRES", PostgresServer.url()) : source;
        Files.writeString(folder.resolve("loadstar.yaml"), """
                name: city
                timezone: America/New_York
                sources:
                  trips: {ORIGIN, key: began, columns: {began: timestamp, ended: timestamp}}
                facts:
                  trip:
                    grain: one row per trip
                    from: trips
                    key: began
                    columns: {began: began, minutes: "date_diff('minute', began, ended)"}
                """.replace("ORIGIN", origin.replace("SCHEMA", schema)));

        project.run("build").succeeded();
        project.run("build").succeeded();

        assertThat(project.rows("select began, minutes from fact_trip"))
                .containsExactly("2025-11-02 01:10:00,55", "2025-11-02 01:10:00,55");
    }

    private static void execute(String url, String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }
}
