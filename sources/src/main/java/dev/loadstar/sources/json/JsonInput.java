package dev.loadstar.sources.json;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.sources.format.TypedCell;
import java.io.IOException;
import java.io.InputStream;

/** JSON objects that can be read any number of times: a file's, or those fetched from a server. */
public interface JsonInput {
    /** What messages call it. */
    String name();

    InputStream open();

    /** Whether it is meant to have an object on each line. */
    boolean isLines();

    LoadstarException unreadable(IOException cause);

    /** The value that a string stands for. */
    default TypedCell cell(String string) {
        return TypedCell.of(TypedCell.Kind.TEXT, string);
    }

    /** Whether the key {@code a.b} means the member {@code b} of the object {@code a}. */
    default boolean nestsDottedKeys() {
        return false;
    }
}
