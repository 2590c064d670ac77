package dev.loadstar.internal.base;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A failure that names the checks, rules or keys that the data broke. Those are safe to send on; its message quotes rows. */
public final class Breach extends LoadstarException {
    /** A part of the model. */
    public enum Kind {
        CHECK,
        RULE,
        KEY,
        ROLE,
        JOIN
    }

    /** Its names are the model's own, never a row's value; a key has those of its columns. */
    public record Part(Kind kind, List<String> names) {
        public Part(Kind kind, String name) {
            this(kind, List.of(name));
        }
    }

    private final transient List<Part> parts;

    public Breach(Fault fault, String message, List<Part> parts) {
        this(fault, message, parts, null);
    }

    public Breach(Fault fault, String message, List<Part> parts, @Nullable Throwable cause) {
        super(fault, message, cause);
        this.parts = List.copyOf(parts);
    }

    /** What a failure, or one of its causes, says was broken. */
    public static List<Part> partsOf(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Breach breach) {
                return breach.parts;
            }
        }
        return List.of();
    }
}
