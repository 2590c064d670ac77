package dev.loadstar.spi.source;

import java.util.Optional;

/**
 * What the model says about where a source's rows are and how to read them, variables filled in.
 *
 * @param rejectsBadValues whether a row with a bad value is set aside; otherwise it fails the read
 */
public record SourceSpec(String name, Origin origin, Optional<FileFormat> format, boolean rejectsBadValues) {
    /** Everything but the name and the origin: while this stays the same, a unit that is unchanged reads the same. */
    public String readOptions() {
        return format + " " + rejectsBadValues;
    }
}
