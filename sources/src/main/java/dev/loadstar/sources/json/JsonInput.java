package dev.loadstar.sources.json;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.table.TypedCell;
import dev.loadstar.spi.source.FileFormat;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * JSON objects that can be read any number of times: a file's, or those fetched from a server.
 *
 * @param name what messages call it
 * @param isLines whether it is meant to have one object on each line
 * @param cells gives the value that a JSON string stands for
 * @param nestsDottedKeys whether the key {@code a.b} means the member {@code b} of the object {@code a}
 * @param hasOwnValues whether an object may have a value of its own, under {@link #OWN_VALUE}
 */
public record JsonInput(
        String name,
        Supplier<InputStream> content,
        Function<IOException, LoadstarException> unreadable,
        boolean isLines,
        Function<String, TypedCell> cells,
        boolean nestsDottedKeys,
        boolean hasOwnValues) {
    public static final String OWN_VALUE = "#text";

    static JsonInput of(DataFile file) {
        return new JsonInput(
                file.name(),
                file::open,
                file::unreadable,
                file.format() == FileFormat.JSONL,
                TypedCell::text,
                false,
                false);
    }

    JsonInput withContent(Supplier<InputStream> other) {
        return new JsonInput(name, other, unreadable, isLines, cells, nestsDottedKeys, hasOwnValues);
    }
}
