package dev.loadstar.session;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.SqlFailure;
import java.sql.SQLException;

/** An engine's error, sorted by its cause. */
public final class StatementFailure extends LoadstarException {
    private static final long serialVersionUID = 1L;

    private final SqlFailure kind;

    StatementFailure(Backend backend, SQLException cause) {
        this(backend.classify(cause), backend.name(), cause);
    }

    private StatementFailure(SqlFailure kind, String backend, SQLException cause) {
        super(
                kind.fault(),
                backend + " says: " + String.valueOf(cause.getMessage()).strip(),
                cause);
        this.kind = kind;
    }

    public SqlFailure kind() {
        return kind;
    }
}
