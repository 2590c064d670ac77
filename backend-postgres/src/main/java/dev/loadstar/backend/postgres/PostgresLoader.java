package dev.loadstar.backend.postgres;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.type.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.LongConsumer;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Streams rows through one binary COPY, which spares the server from parsing them again. */
public final class PostgresLoader implements Loader {
    private static final int SEND_BYTES = 1 << 16;

    @Override
    public long load(
            Connection connection,
            String table,
            List<Column> columns,
            List<Constant> constants,
            Rows rows,
            LongConsumer progress)
            throws SQLException {
        List<String> names = Loader.names(constants, columns);
        CopyIn copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("copy " + Sql.quote(table) + " (" + Sql.names(names) + ") from stdin (format binary)");
        try (Batches batches = rows.batches()) {
            CopyEncoder encoder = new CopyEncoder(columns, constants);
            long sent = 0;
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    encoder.add(batch, row);
                    if (encoder.size() >= SEND_BYTES) {
                        encoder.sendTo(copy);
                    }
                }
                sent += batch.size();
                progress.accept(sent);
            }
            encoder.finish();
            encoder.sendTo(copy);
            return copy.endCopy();
        } catch (SQLException | RuntimeException | Error e) {
            abandon(copy, e);
            throw e;
        }
    }

    /** Until its COPY ends, a connection takes no other command, not even a rollback. */
    private static void abandon(CopyIn copy, Throwable failure) {
        try {
            if (copy.isActive()) {
                copy.cancelCopy();
            }
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
    }
}
