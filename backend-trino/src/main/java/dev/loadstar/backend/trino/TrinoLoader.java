package dev.loadstar.backend.trino;

import dev.loadstar.duckdb.RowsQuery;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.support.Statements;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.Load;

/**
 * Hands a table Parquet files through the stage, or inserts VALUES where the rows are few or there is no stage. Nothing
 * can be rolled back, so the table is touched only once every row has been read.
 */
record TrinoLoader(Optional<Stage> stage) implements Loader {
    /** The codes with which add_files itself gives up. After any other, such as a cancel's, it may yet commit. */
    private static final Set<Integer> REFUSALS = Set.of(
            4, // PERMISSION_DENIED
            13, // NOT_SUPPORTED
            30, // INVALID_PROCEDURE_ARGUMENT
            0x0504_000C); // ICEBERG_COMMIT_ERROR

    @Override
    public long load(Connection connection, Load load) throws SQLException {
        if (stage.isEmpty()) {
            return insert(connection, load);
        }
        if (RowsQuery.isOffered(load.rows())) {
            return addFiles(connection, load, stage.get());
        }
        try (PeekedRows peeked = new PeekedRows(load.columns(), load.rows())) {
            Load again = new Load(load.table(), load.columns(), load.constants(), peeked, load.progress());
            return peeked.areFew() ? insert(connection, again) : addFiles(connection, again, stage.get());
        }
    }

    private static long insert(Connection connection, Load load) throws SQLException {
        try (Batches batches = load.rows().batches();
                Inserts inserts = new Inserts(load)) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                inserts.add(batch);
            }
            return inserts.run(connection, load.progress());
        } catch (IOException e) {
            throw new Refusal(
                    Fault.ENVIRONMENT, "Cannot keep its rows in the temporary folder (java.io.tmpdir): " + e, e);
        }
    }

    private static long addFiles(Connection connection, Load load, Stage stage) throws SQLException {
        String table = load.table();
        List<TableField> fields = TableField.read(connection, table, load.names());
        try (StagedFiles files = new StagedFiles(stage)) {
            files.share(files.folder());
            long written = ParquetFiles.write(load, fields, files.folder());
            if (written == 0) {
                return 0;
            }
            Cancellation.check();
            files.handOver();
            register(connection, table, files);
            long taken = rowsFrom(connection, table, files);
            if (taken != written) {
                if (taken == 0) {
                    files.takeBack();
                }
                throw new Refusal(
                        Fault.ENVIRONMENT,
                        "Trino found " + taken + " of the " + written + " rows. " + checkPlaces(files),
                        null);
            }
            return written;
        } catch (IOException e) {
            throw Fault.ENVIRONMENT.failure(
                    "Cannot write to the stage " + stage.folder() + ": " + e + "\nThe URL's " + Stage.FOLDER
                            + " must be a folder that exists, and that this user can write to.",
                    e);
        }
    }

    private static void register(Connection connection, String table, StagedFiles files) throws SQLException {
        try {
            Statements.execute(
                    connection,
                    "alter table " + Sql.quote(table) + " execute add_files(location => "
                            + Sql.quoteText(files.location()) + ", format => 'PARQUET')");
        } catch (SQLException e) {
            Cancellation.checkAfter(e);
            if (!REFUSALS.contains(e.getErrorCode())) {
                throw e;
            }
            if (rowsFrom(connection, table, files) == 0) {
                files.takeBack();
            }
            throw new Refusal(
                    Fault.ENVIRONMENT,
                    "Trino did not add the staged files: " + e.getMessage()
                            + "\nThe catalog needs iceberg.add-files-procedure.enabled=true. " + checkPlaces(files),
                    e);
        }
    }

    /** By the table's own list of its files, which reads none of them. */
    private static long rowsFrom(Connection connection, String table, StagedFiles files) throws SQLException {
        String query = "select coalesce(sum(record_count), 0) from " + Sql.quote(table + "$files")
                + " where strpos(file_path, ?) > 0";
        return Statements.number(connection, query, files.name());
    }

    private static String checkPlaces(StagedFiles files) {
        return "Check that the cluster can read " + files.folder() + " as " + files.location() + ", as the URL's "
                + Stage.FOLDER + " and " + Stage.LOCATION + " say.";
    }
}
