package dev.loadstar.backend.postgres;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.support.Statements;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;

/**
 * Copies rows to a new table in which every snapshot sees them, however old it is. Only COPY FREEZE writes such rows, and
 * it takes them from the client, so they pass through a temporary file.
 */
final class FrozenCopy {
    private FrozenCopy() {}

    /**
     * Starts a new transaction, since the server freezes rows only in one that has run no query. Until that ends nobody
     * can write to the fact, as the copy would lack the change.
     *
     * @param sources partitions of the fact
     * @param value what to put in a column
     */
    static void create(
            Connection connection, String target, String fact, List<String> sources, Function<String, Sql> value)
            throws SQLException {
        List<String> columns = Statements.texts(
                connection,
                "select attname from pg_attribute where attrelid = cast(? as regclass) and attnum > 0 and not attisdropped and attgenerated = '' order by attnum",
                Sql.quote(fact));
        connection.rollback();
        Statements.update(connection, Sql.of("lock table only {} in share mode nowait", Sql.table(fact)));
        Statements.update(
                connection,
                Sql.of(
                        "create table {} (like {} including constraints including generated including indexes)",
                        Sql.name(target),
                        Sql.table(fact)));
        Sql rows = Partitions.union(sources, Lists.map(columns, value));
        CopyManager copies = connection.unwrap(PGConnection.class).getCopyAPI();
        try (FileChannel file = FileChannel.open(
                Files.createTempFile("loadstar-", ".rows"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            OutputStream out = new BufferedOutputStream(Channels.newOutputStream(file));
            copies.copyOut(Sql.of("copy ({}) to stdout (format binary)", rows).toString(), out);
            out.flush();
            Cancellation.check();
            copies.copyIn(
                    Sql.of("copy {} ({}) from stdin (format binary, freeze)", Sql.name(target), Sql.names(columns))
                            .toString(),
                    Channels.newInputStream(file.position(0)));
        } catch (IOException e) {
            throw Fault.ENVIRONMENT.failure(
                    "Cannot keep a fact's rows in the temporary folder (java.io.tmpdir) while its partitions are merged: "
                            + e.getMessage(),
                    e);
        }
    }
}
