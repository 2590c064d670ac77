package dev.loadstar.sources;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.spi.source.Unit;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/**
 * Tells one version of a file from another, by a checksum of its uncompressed content.
 *
 * <p>Warehouses of format 2 used the checksum of a gzipped file's compressed bytes. Such a unit keeps that as its
 * content, so that nothing is loaded again, and has the new checksum in its stamp.
 */
final class FileVersions {
    /** The coarsest clock of a common file system. A younger file can change again and keep its times. */
    private static final Duration TICK = Duration.ofSeconds(2);

    private static final String UNSETTLED = " unsettled";
    private static final int BUFFER_BYTES = 1 << 16;
    /** Spares each of many small files the clearing of a large buffer. */
    private static final int FIRST_BUFFER_BYTES = 1 << 12;

    private static final int MOST_BLANK_BYTES = 16;

    /** What a unit's stamp holds. Format 2 has only the attributes. */
    private record Stamp(String attributes, String checksum, boolean endsLine) {
        static Stamp of(Unit unit) {
            String[] parts = unit.stamp().split(";", -1);
            return parts.length == 3
                    ? new Stamp(parts[0], parts[1], Boolean.parseBoolean(parts[2]))
                    : new Stamp("", unit.content(), true);
        }

        String text() {
            return attributes + ";" + checksum + ";" + endsLine;
        }

        long size() {
            return Long.parseLong(checksum.split("-", 2)[0]);
        }
    }

    private FileVersions() {}

    /** The units of these files, given the units of earlier builds, oldest first. */
    static List<Unit> current(Collection<DataFile> files, List<Unit> known) {
        Map<String, Unit> byName = new HashMap<>();
        Map<String, String> contents = new HashMap<>();
        for (Unit unit : known) {
            byName.put(unit.name(), unit);
            contents.put(Stamp.of(unit).checksum(), unit.content());
        }
        boolean older =
                known.stream().anyMatch(unit -> Stamp.of(unit).attributes().isEmpty());
        Map<String, Stamp> stamps = new HashMap<>();
        Map<String, String> unchanged = new HashMap<>();
        for (DataFile file : files) {
            Unit before = byName.get(file.name());
            Stamp last = before == null ? new Stamp("", "", true) : Stamp.of(before);
            Stamp stamp = stamp(file, last);
            stamps.put(file.name(), stamp);
            String stored = older && !stamp.equals(last) && file.gzipped() ? compressed(file) : "";
            if (contents.containsKey(stored)) {
                contents.put(stamp.checksum(), stored);
            }
            if (before != null && List.of(stamp.checksum(), stored).contains(last.checksum())) {
                unchanged.put(file.name(), before.content());
            }
        }
        return files.stream()
                .map(DataFile::name)
                .map(name -> {
                    Stamp stamp = Objects.requireNonNull(stamps.get(name));
                    String content = contents.getOrDefault(stamp.checksum(), stamp.checksum());
                    return new Unit(name, stamp.text(), unchanged.getOrDefault(name, content));
                })
                .toList();
    }

    static void verify(DataFile file, Unit unit) {
        Stamp before = Stamp.of(unit);
        if (!stamp(file, before).checksum().equals(before.checksum())) {
            throw Fault.ENVIRONMENT.failure(
                    file.name() + " changed while it was being read. Build again once it is completely written.");
        }
    }

    /** In bytes, uncompressed. */
    static long size(Unit unit) {
        return Stamp.of(unit).size();
    }

    /** Whether the file begins with the whole of an earlier version. */
    static boolean continues(DataFile file, Unit unit, Unit earlier) {
        Stamp before = Stamp.of(earlier);
        return Stamp.of(unit).size() > before.size()
                && file.read(in -> read("", in, before.size())).checksum().equals(before.checksum());
    }

    /** Whether a text is at most a byte order mark and a few line ends, as some programs export no rows. */
    static boolean isBlank(DataFile file, Unit unit) {
        return Stamp.of(unit).size() <= MOST_BLANK_BYTES
                && new String(file.read(in -> in.readNBytes(MOST_BLANK_BYTES)), StandardCharsets.UTF_8)
                        .replace('\uFEFF', ' ')
                        .isBlank();
    }

    /** Whether a text ends in mid-line, where an earlier version was longer and did not. */
    static boolean isCutShort(Unit unit, Unit earlier) {
        Stamp now = Stamp.of(unit);
        Stamp before = Stamp.of(earlier);
        return !now.endsLine() && before.endsLine() && now.size() < before.size();
    }

    private static Stamp stamp(DataFile file, Stamp last) {
        try {
            String attributes = attributes(file.stored());
            if (attributes.equals(last.attributes()) && !attributes.endsWith(UNSETTLED)) {
                return last;
            }
            return file.read(in -> read(attributes, in, Long.MAX_VALUE));
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    private static String compressed(DataFile file) {
        try (InputStream in = Files.newInputStream(file.stored())) {
            return read("", in, Long.MAX_VALUE).checksum();
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    private static String attributes(Path path) throws IOException {
        boolean unix = path.getFileSystem().supportedFileAttributeViews().contains("unix");
        Map<String, Object> attributes =
                Files.readAttributes(path, unix ? "unix:size,lastModifiedTime,ctime" : "size,lastModifiedTime");
        FileTime modified = (FileTime) Objects.requireNonNull(attributes.get("lastModifiedTime"));
        FileTime changed = (FileTime) attributes.getOrDefault("ctime", modified);
        boolean settled = changed.toInstant().plus(TICK).isBefore(Instant.now());
        return attributes.get("size") + " " + modified + " " + changed + (settled ? "" : UNSETTLED);
    }

    /**
     * The size and two checksums that processors compute in hardware. Their polynomials share no factor, so together
     * they act as one of 64 bits: a change goes unseen once in 2^64, unless it was crafted to.
     */
    private static Stamp read(String attributes, InputStream in, long limit) throws IOException {
        CRC32 first = new CRC32();
        CRC32C second = new CRC32C();
        long size = 0;
        byte last = '\n';
        byte[] buffer = new byte[FIRST_BUFFER_BYTES];
        int count;
        while ((count = in.readNBytes(buffer, 0, (int) Math.min(buffer.length, limit - size))) > 0) {
            Cancellation.check();
            first.update(buffer, 0, count);
            second.update(buffer, 0, count);
            size += count;
            // In UTF-16 a zero may follow the line end.
            last = buffer[count - 1] == 0 && count > 1 ? buffer[count - 2] : buffer[count - 1];
            if (count == FIRST_BUFFER_BYTES && size == count) {
                buffer = new byte[BUFFER_BYTES];
            }
        }
        String checksum = size + "-" + HexFormat.of().toHexDigits(first.getValue() << 32 | second.getValue());
        return new Stamp(attributes, checksum, last == '\n' || last == '\r');
    }
}
