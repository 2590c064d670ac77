package dev.loadstar.failure;

import org.jspecify.annotations.Nullable;

/** Whose fault a failure is, which tells the caller what to do next. */
public enum Fault {
    /** The data broke a rule of the model: mend the data, or say in the model what to do with it. */
    DATA(1),
    /** The model or the command is wrong, or the change that it asks for is refused. */
    MODEL(2),
    /** A connection, a lock, a disk or a delivery failed, and a retry may help. */
    ENVIRONMENT(3);

    private final int exitCode;

    Fault(int exitCode) {
        this.exitCode = exitCode;
    }

    public int exitCode() {
        return exitCode;
    }

    /** A failure of this kind, to be thrown. */
    public LoadstarException failure(String message) {
        return new LoadstarException(this, message);
    }

    public LoadstarException failure(String message, @Nullable Throwable cause) {
        return new LoadstarException(this, message, cause);
    }
}
