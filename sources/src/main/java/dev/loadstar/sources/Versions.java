package dev.loadstar.sources;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.sources.location.DataFile;
import dev.loadstar.spi.source.Unit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Tells one version of a file from another. */
final class Versions {
    /** The coarsest clock of a common file system. Within one tick, a second write leaves the times as they were. */
    private static final Duration TICK = Duration.ofSeconds(2);

    private static final String UNSETTLED = " unsettled";
    private static final int BUFFER_BYTES = 1 << 16;

    private Versions() {}

    static Unit current(DataFile file, @Nullable Unit known) {
        try {
            String stamp = stamp(file.path());
            if (known != null && known.stamp().equals(stamp) && !stamp.endsWith(UNSETTLED)) {
                return known;
            }
            return new Unit(file.name(), stamp, content(file.path()));
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    static void verify(DataFile file, Unit unit) {
        if (!current(file, unit).content().equals(unit.content())) {
            throw new LoadstarException(
                    Fault.ENVIRONMENT,
                    file.name() + " changed while it was being read. Build again once it is completely written.");
        }
    }

    private static String stamp(Path path) throws IOException {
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
    private static String content(Path path) throws IOException {
        CRC32 first = new CRC32();
        CRC32C second = new CRC32C();
        long size = 0;
        ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
        try (FileChannel channel = FileChannel.open(path)) {
            while (channel.read(buffer.clear()) >= 0) {
                Cancellation.check();
                first.update(buffer.array(), 0, buffer.position());
                second.update(buffer.array(), 0, buffer.position());
                size += buffer.position();
            }
        }
        return size + "-" + HexFormat.of().toHexDigits(first.getValue() << 32 | second.getValue());
    }
}
