package dev.loadstar.sources.file;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.zip.ZipEntry;

/** A file inside a zip archive. */
public final class ZipMember {
    private final ZipArchive archive;
    private final ZipEntry entry;

    ZipMember(ZipArchive archive, ZipEntry entry) {
        this.archive = archive;
        this.entry = entry;
    }

    long size() {
        return entry.getSize();
    }

    InputStream open() throws IOException {
        return archive.read(entry);
    }

    Path unpacked() {
        return archive.unpack(entry);
    }
}
