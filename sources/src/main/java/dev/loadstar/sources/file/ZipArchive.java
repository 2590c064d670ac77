package dev.loadstar.sources.file;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** A zip file, whose members are streamed. A member's name is only ever a label, and never a path that is written. */
final class ZipArchive implements AutoCloseable {
    private static final int MOST_ENTRIES = 100_000;
    private static final long LARGEST = 100L << 30;
    private static final long ALWAYS_ALLOWED = 256L << 20;
    private static final int MOST_GROWTH = 500;

    /** The format's own encoding, for the names that are not marked as UTF-8. */
    private static final Charset NAMES = Charset.forName("IBM437");

    private final String name;
    private final Path path;
    private final Map<String, TempFile> unpacked = new HashMap<>();
    private @Nullable ZipFile open;

    ZipArchive(String name, Path path) {
        this.name = name;
        this.path = path;
    }

    /** The files in it, by their paths. It is closed again, since most archives of an incremental source are not read. */
    SortedMap<String, ZipMember> members() {
        SortedMap<String, ZipMember> members = new TreeMap<>(Names.CODE_POINT_ORDER);
        try (ZipFile zip = new ZipFile(path.toFile(), NAMES)) {
            require(zip.size() <= MOST_ENTRIES, "it has more than " + Counts.of(MOST_ENTRIES, "member"));
            long allowed = Math.max(ALWAYS_ALLOWED, Files.size(path) * MOST_GROWTH);
            long total = 0;
            for (ZipEntry entry : Collections.list(zip.entries())) {
                require(entry.getSize() <= LARGEST - total, "it unpacks to more than 100 GB");
                total += entry.getSize();
                require(total <= allowed, "it unpacks to more than " + MOST_GROWTH + " times its size");
                String inner = entry.getName().replace('\\', '/').replaceFirst("^(?:\\.?/)++", "");
                if (!inner.isEmpty()
                        && !inner.endsWith("/")
                        && members.put(inner, new ZipMember(this, entry)) != null) {
                    throw Fault.DATA.failure(name + " has two members named " + Values.show(inner)
                            + ". Unpack it, and give `path` the one that is meant.");
                }
            }
        } catch (ZipException | EOFException | IllegalArgumentException e) {
            throw refusal(e);
        } catch (IOException e) {
            throw DataFile.unreadable(name, e);
        }
        return members;
    }

    private void require(boolean within, String otherwise) {
        if (!within) {
            throw Fault.DATA.failure(name + " is past a limit: " + otherwise
                    + ". If you trust it, unpack it and give `path` its files.");
        }
    }

    private LoadstarException refusal(Exception cause) {
        String reason = String.valueOf(cause.getMessage());
        String what = reason.contains("encrypted")
                ? " is encrypted. Unpack it with its password, and give `path` its files."
                : reason.contains("compression method")
                        ? " is compressed by another method than deflate. Unpack it, and give `path` its files."
                        : " is damaged, cut short or no zip archive (" + reason + "). Download or copy it again.";
        return Fault.DATA.failure(name + what, cause);
    }

    /** The limits were judged by the sizes that the archive states, so a member is held to its own. */
    synchronized InputStream read(ZipEntry entry) throws IOException {
        if (open == null) {
            open = new ZipFile(path.toFile(), NAMES);
        }
        InputStream content = open.getInputStream(entry);
        if (content == null) {
            throw new IOException("the archive changed while it was being read");
        }
        return new CheckedInputStream(content, new CRC32()) {
            private long size;

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                int count = super.read(bytes, offset, length);
                size += Math.max(0, count);
                if (size > entry.getSize()) {
                    throw new ZipException("it is larger than the archive says");
                }
                if (count < 0 && getChecksum().getValue() != entry.getCrc()) {
                    throw new ZipException("it fails its checksum");
                }
                return count;
            }
        };
    }

    /** A temporary copy, for the formats that are not read from start to end. */
    synchronized Path unpack(ZipEntry entry) {
        TempFile copy = unpacked.get(entry.getName());
        if (copy == null) {
            copy = TempFile.shared("a member of " + name);
            unpacked.put(entry.getName(), copy);
            try (InputStream in = read(entry)) {
                in.transferTo(copy.output());
            } catch (IOException e) {
                throw copy.failure(e);
            }
        }
        return copy.path();
    }

    @Override
    public synchronized void close() {
        unpacked.values().forEach(TempFile::close);
        unpacked.clear();
        try {
            if (open != null) {
                open.close();
                open = null;
            }
        } catch (IOException e) {
            throw DataFile.unreadable(name, e);
        }
    }
}
