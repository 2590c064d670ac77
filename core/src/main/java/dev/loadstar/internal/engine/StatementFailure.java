package dev.loadstar.internal.engine;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.SqlFailure;
import java.sql.SQLException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An engine's error, sorted by its cause. */
public final class StatementFailure extends LoadstarException {
    /** Without the quotes or the bracket that an engine closes it with. */
    private static final Pattern OWN_ERROR =
            Pattern.compile("loadstar: (.*?)(?:'\\){1,2}'|(?<!\\([\\d,]{1,5})\\)|\")?$");

    private static final Pattern NO_ROOM =
            Pattern.compile("(?i)no space left|file too large|quota exceeded|disk is full|disk I/O error");

    private final SqlFailure kind;

    public StatementFailure(Backend backend, SQLException cause) {
        this(backend.classify(cause), backend, cause);
    }

    private StatementFailure(SqlFailure kind, Backend backend, SQLException cause) {
        super(
                kind.fault(),
                backend.cause(cause).orElseGet(() -> describe(backend.name(), String.valueOf(cause.getMessage())))
                        + backend.advice(cause).map(advice -> "\n" + advice).orElseGet(() -> advice(kind, cause)),
                cause);
        this.kind = kind;
    }

    /** An error that loadstar's own SQL raised is given without what the engine wraps around it. */
    private static String describe(String backend, String message) {
        Matcher own = OWN_ERROR.matcher(message.lines().findFirst().orElse("").strip());
        return own.find() ? "The cause: " + own.group(1) + "." : backend + " says: " + message.strip();
    }

    private static String advice(SqlFailure kind, SQLException cause) {
        return kind == SqlFailure.ENVIRONMENT
                        && NO_ROOM.matcher(String.valueOf(cause.getMessage())).find()
                ? "\nThe disk may be full, or a file at its size limit. Make room for the warehouse and for temporary files, then try again."
                : "";
    }

    public SqlFailure kind() {
        return kind;
    }
}
