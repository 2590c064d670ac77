package dev.loadstar.backend.sqlite;

import dev.loadstar.spi.backend.SqlFailure;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.sqlite.SQLiteErrorCode;

/** Sorts SQLite's errors by their primary result code. */
final class SqliteErrors {
    /** SQLITE_ERROR stands for a wrong statement and for a wrong value alike. */
    private static final Pattern ABOUT_A_VALUE = Pattern.compile("loadstar:|integer overflow|malformed JSON");

    private SqliteErrors() {}

    static SQLiteErrorCode code(SQLException failure) {
        return SQLiteErrorCode.getErrorCode(failure.getErrorCode() & 0xff);
    }

    static SqlFailure classify(SQLException failure) {
        String message = String.valueOf(failure.getMessage());
        return switch (code(failure)) {
            case SQLITE_CONSTRAINT, SQLITE_MISMATCH, SQLITE_TOOBIG -> SqlFailure.VALUE;
            // The driver's own exceptions have no code, which reads as SQLITE_OK.
            case SQLITE_ERROR, SQLITE_OK ->
                ABOUT_A_VALUE.matcher(message).find() ? SqlFailure.VALUE : SqlFailure.STATEMENT;
            case SQLITE_READONLY, SQLITE_AUTH, SQLITE_RANGE, SQLITE_MISUSE -> SqlFailure.STATEMENT;
            default -> SqlFailure.ENVIRONMENT;
        };
    }
}
