package dev.loadstar.cli.bench;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Resources;
import dev.loadstar.ledger.Progress;
import dev.loadstar.model.Place;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.stream.Stream;
import org.duckdb.DuckDBDriver;

/**
 * The benchmark's model and its synthetic data.
 *
 * @param format csv or parquet
 */
public record TaxiProject(long rows, String format) {
    private static final String STEP = "generate synthetic trips";

    /** Writes the project into a folder that is empty or missing. */
    public void write(Path folder, Progress progress) {
        long started = System.nanoTime();
        try {
            try (Stream<Path> present = Files.list(Files.createDirectories(folder))) {
                if (present.findAny().isPresent()) {
                    throw Fault.MODEL.failure(folder + " is not empty. Name a new folder.");
                }
            }
            progress.started(STEP);
            Files.writeString(
                    folder.resolve(Place.FILE_NAME),
                    Resources.read(TaxiProject.class, Place.FILE_NAME).replace("FORMAT", format));
            Files.writeString(folder.resolve("zones.csv"), SyntheticTrips.zones());
            Path csv = folder.resolve("trips.csv");
            try (Writer out = Files.newBufferedWriter(csv)) {
                new SyntheticTrips()
                        .write(
                                rows,
                                out,
                                done -> progress.advanced(done, OptionalLong.of(rows), Progress.Measure.ROWS));
            }
            if (format.equals("parquet")) {
                convert(folder.toAbsolutePath());
                Files.delete(csv);
            }
        } catch (IOException | SQLException e) {
            throw Fault.ENVIRONMENT.failure(
                    "Cannot write the synthetic data to " + folder + ": " + e
                            + "\nIt takes about 110 bytes a row. TMPDIR names another temporary folder.",
                    e);
        }
        progress.finished(STEP, Duration.ofNanos(System.nanoTime() - started));
    }

    private static void convert(Path folder) throws SQLException {
        Properties settings = new Properties();
        // More threads would each hold a row group, to keep the order.
        settings.setProperty("threads", "1");
        String place = folder.toString().replace("'", "''");
        try (Connection connection = new DuckDBDriver().connect("jdbc:duckdb:", settings);
                Statement statement = Cancellation.statement(connection)) {
            // DuckDB takes the path that it reads for a glob.
            statement.execute("copy (from read_csv('" + place.replaceAll("[\\[*?]", "[$0]")
                    + "/trips.csv', hive_partitioning = false, types = {'store_and_fwd_flag': 'varchar'})) to '" + place
                    + "/trips.parquet'");
        }
    }
}
