package dev.loadstar.sources.file;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.stream.Stream;

/** A temporary file that only its owner can read. On Unix it has no name once it is open, so a killed process leaves none. */
public final class TempFile implements AutoCloseable {
    private static final Path DESCRIPTORS = Path.of("/proc/self/fd");

    private final String contents;
    private final FileChannel file;
    private final Path path;
    private final boolean hasName;

    /** {@code contents} names what it holds in a message, such as "rejected rows". */
    public TempFile(String contents) {
        this(contents, false);
    }

    private TempFile(String contents, boolean shared) {
        this.contents = contents;
        try {
            Path created = Files.createTempFile("loadstar-spool-", null).toRealPath();
            file = shared
                    ? FileChannel.open(created, StandardOpenOption.READ, StandardOpenOption.WRITE)
                    : FileChannel.open(
                            created,
                            StandardOpenOption.READ,
                            StandardOpenOption.WRITE,
                            StandardOpenOption.DELETE_ON_CLOSE);
            Optional<Path> descriptor = shared ? descriptorOf(created) : Optional.empty();
            if (descriptor.isPresent()) {
                Files.delete(created);
            }
            path = descriptor.orElse(created);
            hasName = shared && descriptor.isEmpty();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** One that native code in this process can open by its {@link #path}. Except on Linux, it keeps its name until it is closed. */
    public static TempFile shared(String contents) {
        return new TempFile(contents, true);
    }

    private static Optional<Path> descriptorOf(Path open) throws IOException {
        if (!Files.isDirectory(DESCRIPTORS)) {
            return Optional.empty();
        }
        try (Stream<Path> descriptors = Files.list(DESCRIPTORS)) {
            return descriptors.filter(descriptor -> leadsTo(descriptor, open)).findFirst();
        }
    }

    private static boolean leadsTo(Path descriptor, Path open) {
        try {
            return Files.readSymbolicLink(descriptor).equals(open);
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    /** Where a {@linkplain #shared shared} one is. */
    public Path path() {
        return path;
    }

    /** Appends to the file. Closing it closes the file. */
    public OutputStream output() {
        return Channels.newOutputStream(file);
    }

    /** Reads from the start, beside any other reader. */
    public InputStream input() {
        return new InputStream() {
            private long position;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                Cancellation.check();
                int count = file.read(ByteBuffer.wrap(bytes, offset, length), position);
                position += Math.max(0, count);
                return count;
            }
        };
    }

    public LoadstarException failure(IOException cause) {
        return Fault.ENVIRONMENT.failure(
                "Cannot keep " + contents + " in the temporary folder (java.io.tmpdir): " + cause.getMessage(), cause);
    }

    @Override
    public void close() {
        try {
            file.close();
            if (hasName) {
                Files.deleteIfExists(path);
            }
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
