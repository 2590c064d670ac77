package dev.loadstar.sources.json;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.sources.location.DataFile;
import dev.loadstar.spi.source.FileFormat;
import java.io.IOException;
import java.io.InputStream;

/** A file as JSON. */
record JsonFile(DataFile file) implements JsonInput {
    @Override
    public String name() {
        return file.name();
    }

    @Override
    public InputStream open() {
        return file.open();
    }

    @Override
    public boolean isLines() {
        return file.format() == FileFormat.JSONL;
    }

    @Override
    public LoadstarException unreadable(IOException cause) {
        return file.unreadable(cause);
    }
}
