package dev.loadstar.spi.support;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.sql.SQLTransientException;

/** Refuses a change, before any of it is live, for a user's object that it would lose or break. */
public final class Obstacle extends LoadstarException {
    private final String name;
    private final String detail;

    /**
     * @param name its kind and name, for a person
     * @param subject what changes
     * @param remedy how the advice to drop it ends
     */
    public Obstacle(String name, String detail, String subject, String remedy) {
        super(
                Fault.MODEL,
                cannotKeep(name, subject) + "\n" + detail + "\nThe star is as it was. Drop or change the " + name
                        + remedy);
        this.name = name;
        this.detail = detail;
    }

    public Obstacle(String name, String detail, String subject) {
        this(name, detail, subject, " first.");
    }

    public static String cannotKeep(String name, String subject) {
        return "The " + name + " cannot be kept through this change of " + subject + ".";
    }

    /** The same refusal, reworded by a caller that knows what the user changed. */
    public Obstacle to(String subject, String remedy) {
        return new Obstacle(name, detail, subject, remedy);
    }

    /** The engine's reason for refusing a statement. A failure that is not the statement's fault is thrown again. */
    public static String reason(SQLException failure) throws SQLException {
        Cancellation.check();
        if (failure instanceof SQLTransientException
                || failure.getCause() instanceof IOException
                || failure.getCause() instanceof UncheckedIOException
                || String.valueOf(failure.getSQLState()).startsWith("08")) {
            throw failure;
        }
        return String.valueOf(failure.getMessage());
    }
}
