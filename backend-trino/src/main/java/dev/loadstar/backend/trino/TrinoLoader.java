package dev.loadstar.backend.trino;

import dev.loadstar.duckdb.RowsQuery;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.type.Column;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;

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
    public long load(
            Connection connection,
            String table,
            List<Column> columns,
            List<Constant> constants,
            Rows rows,
            LongConsumer progress)
            throws SQLException {
        if (stage.isEmpty()) {
            return insert(connection, table, columns, constants, rows.batches(), progress);
        }
        if (RowsQuery.isOffered(rows)) {
            return addFiles(connection, table, new RowsQuery(columns, constants, rows, progress), stage.get());
        }
        try (PeekedRows peeked = new PeekedRows(columns, rows)) {
            if (peeked.areFew()) {
                return insert(connection, table, columns, constants, peeked.batches(), progress);
            }
            return addFiles(connection, table, new RowsQuery(columns, constants, peeked, progress), stage.get());
        }
    }

    private static long insert(
            Connection connection,
            String table,
            List<Column> columns,
            List<Constant> constants,
            Batches batches,
            LongConsumer progress)
            throws SQLException {
        try (batches;
                Inserts inserts = new Inserts(table, columns, constants)) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                inserts.add(batch);
            }
            return inserts.run(connection, progress);
        } catch (IOException e) {
            throw new Refusal(
                    Fault.ENVIRONMENT, "Cannot keep its rows in the temporary folder (java.io.tmpdir): " + e, e);
        }
    }

    private static long addFiles(Connection connection, String table, RowsQuery query, Stage stage)
            throws SQLException {
        List<TableField> fields = TableField.read(connection, table, query.names());
        try (StagedFiles files = new StagedFiles(stage)) {
            files.share(files.folder());
            long written = ParquetFiles.write(query, fields, files.folder());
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
            throw new LoadstarException(
                    Fault.ENVIRONMENT,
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
                            + Literals.text(files.location()) + ", format => 'PARQUET')");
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
        return Long.parseLong(Statements.texts(connection, query, files.name()).get(0));
    }

    private static String checkPlaces(StagedFiles files) {
        return "Check that the cluster can read " + files.folder() + " as " + files.location() + ", as the URL's "
                + Stage.FOLDER + " and " + Stage.LOCATION + " say.";
    }
}
