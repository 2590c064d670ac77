package dev.loadstar.failure;

import dev.loadstar.internal.base.text.Secrets;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A failure with a message written for the user. Secrets in the message are masked. */
public class LoadstarException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Fault fault;

    public LoadstarException(Fault fault, String message) {
        this(fault, message, null);
    }

    public LoadstarException(Fault fault, String message, @Nullable Throwable cause) {
        super(Secrets.mask(message), cause);
        this.fault = fault;
    }

    public Fault fault() {
        return fault;
    }

    @Override
    public String getMessage() {
        return Objects.requireNonNull(super.getMessage());
    }
}
