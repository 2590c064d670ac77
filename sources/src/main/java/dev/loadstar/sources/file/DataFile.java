package dev.loadstar.sources.file;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.SourceSpec;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * A file of a source.
 *
 * @param name what messages and {@code _file} call it
 * @param stored the file itself, or the archive of which it is a member
 */
public record DataFile(String name, Path stored, FileFormat format, Optional<ZipMember> member) {
    private static final byte[] GZIP_MAGIC = {0x1f, (byte) 0x8b};
    private static final int BUFFER = 1 << 16;
    private static final int SMALL = 1 << 13;

    public DataFile(String name, Path path, FileFormat format) {
        this(name, path, format, Optional.empty());
    }

    /** The format that the model gives, or else the one that a file's extension names. */
    public static FileFormat formatOf(SourceSpec spec, String name, String fileName) {
        return spec.options()
                .format()
                .or(() -> formatNamed(fileName))
                .orElseThrow(() ->
                        Fault.MODEL.failure("The name of " + name + " does not say what format it has. Give source '"
                                + spec.name() + "' `format: csv`, or one of tsv, json, jsonl, xml, xlsx and parquet."));
    }

    /** The format that a file's extension names, a further .gz aside. */
    public static Optional<FileFormat> formatNamed(String fileName) {
        String plain = Names.uncompressed(fileName).toLowerCase(Locale.ROOT);
        return Optional.ofNullable(
                switch (plain.substring(Math.max(0, plain.lastIndexOf('.')))) {
                    case ".csv", ".txt" -> FileFormat.CSV;
                    case ".tsv", ".tab" -> FileFormat.TSV;
                    case ".json" -> FileFormat.JSON;
                    case ".jsonl", ".ndjson" -> FileFormat.JSONL;
                    case ".xml" -> FileFormat.XML;
                    case ".xlsx" -> FileFormat.XLSX;
                    case ".parquet" -> FileFormat.PARQUET;
                    default -> null;
                });
    }

    /** The same file, as messages should call a part of it. */
    public DataFile named(String other) {
        return new DataFile(other, stored, format, member);
    }

    /** Where it can be read in any order. A member of an archive is unpacked for that. */
    public Path path() {
        return member.map(ZipMember::unpacked).orElse(stored);
    }

    /** In bytes, before any gzip is undone. */
    public long size() {
        return member.map(ZipMember::size).orElseGet(() -> stored.toFile().length());
    }

    private InputStream bytes() throws IOException {
        return member.isPresent() ? member.get().open() : Files.newInputStream(stored);
    }

    /** Whether the content is compressed with gzip. A download's name need not say. */
    public boolean gzipped() {
        try (InputStream in = bytes()) {
            return Arrays.equals(in.readNBytes(GZIP_MAGIC.length), GZIP_MAGIC);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** The content, decompressed. Pass a failure to read it to {@link #unreadable}. */
    public InputStream open() {
        try {
            InputStream in = cancellable(bytes());
            try {
                return decompressed(in);
            } catch (IOException | RuntimeException e) {
                in.close();
                throw e;
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** The stored bytes from one position up to another. */
    public InputStream open(long from, long to) {
        try {
            InputStream in = bytes();
            try {
                in.skipNBytes(from);
                return cancellable(BoundedInputStream.builder()
                        .setInputStream(in)
                        .setMaxCount(to - from)
                        .get());
            } catch (IOException e) {
                in.close();
                throw e;
            }
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static InputStream cancellable(InputStream in) {
        return new FilterInputStream(in) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                Cancellation.check();
                return super.read(bytes, offset, length);
            }
        };
    }

    /** A small file is taken whole, which spares its readers' many short reads a system call each. */
    private static InputStream decompressed(InputStream file) throws IOException {
        byte[] start = new byte[SMALL];
        int length = file.readNBytes(start, 0, SMALL);
        InputStream in;
        if (length < SMALL) {
            file.close();
            in = new ByteArrayInputStream(start, 0, length);
        } else {
            PushbackInputStream whole = new PushbackInputStream(file, SMALL);
            whole.unread(start);
            in = whole;
        }
        int magic = GZIP_MAGIC.length;
        return Arrays.equals(start, 0, magic, GZIP_MAGIC, 0, magic) ? new GZIPInputStream(in, BUFFER) : in;
    }

    /** What {@code reader} makes of the decompressed content. */
    public <T> T read(IOFunction<InputStream, T> reader) {
        try (InputStream in = open()) {
            return reader.apply(in);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    public LoadstarException unreadable(IOException cause) {
        if (cause instanceof ZipException || cause instanceof EOFException) {
            return Fault.DATA.failure(
                    name + " is damaged or cut short (" + cause.getMessage() + "). Export or copy it again.", cause);
        }
        return unreadable(name, cause);
    }

    static LoadstarException unreadable(String name, IOException cause) {
        String reason = cause instanceof AccessDeniedException
                ? "permission denied"
                : cause instanceof NoSuchFileException ? "it is gone" : cause.getMessage();
        return Fault.ENVIRONMENT.failure("Cannot read " + name + ": " + reason + ".", cause);
    }
}
