package dev.loadstar.internal.stage.relation;

import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Transform;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Optional;

/** Fills a transform's table inside the warehouse. Its values have their types already, so this is one statement. */
public record TransformLoad(Session session, Staging staging) {
    /** The quick statement failed on a value, and a careful one may not. */
    public static final class NeedsCare extends RuntimeException {
        NeedsCare(StatementFailure cause) {
            super(cause);
        }
    }

    /** Takes its own table, or one of the same shape. Returns the number of rows. */
    public long into(String table, long batch, ReadMode mode) {
        Dialect dialect = session.backend().dialect();
        Optional<Dialect> quicker = dialect.forSmallNumbers().filter(any -> mode == ReadMode.FAST);
        Transform transform = staging.transform().orElseThrow();
        Table target = new Table(table, Table.Kind.STAGING, staging.table().columns(), List.of(), List.of(), List.of());
        try {
            return session.execute(transform.insert(target, batch, quicker.orElse(dialect)));
        } catch (StatementFailure e) {
            if (quicker.isPresent() && e.kind() == SqlFailure.VALUE) {
                throw new NeedsCare(e);
            }
            String detail = e.kind() == SqlFailure.VALUE ? new BadCasts(session, transform.select()).explanation() : "";
            throw e.fault()
                    .failure(
                            staging.subject() + " (" + transform.where() + ") cannot be computed. " + e.getMessage()
                                    + detail,
                            e);
        }
    }
}
