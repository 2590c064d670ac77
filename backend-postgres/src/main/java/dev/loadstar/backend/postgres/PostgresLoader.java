package dev.loadstar.backend.postgres;

import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.source.Batches;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.snakeyaml.engine.v2.api.Load;

/** Streams rows through one binary COPY, which spares the server from parsing them again. */
final class PostgresLoader implements Loader {
    private static final int SEND_BYTES = 1 << 16;

    @Override
    public long load(Connection connection, Load load) throws SQLException {

        CopyIn copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyIn("copy " + load.target() + " from stdin (format binary)");
        try (Batches batches = load.rows().batches()) {
            CopyEncoder encoder = new CopyEncoder(load.columns(), load.constants());
            long sent = 0;
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    encoder.add(batch, row);
                    if (encoder.size() >= SEND_BYTES) {
                        encoder.sendTo(copy);
                    }
                }
                sent += batch.size();
                load.progress().accept(sent);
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
