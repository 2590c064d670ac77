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
import java.nio.file.StandardOpenOption;

/** A temporary file that only its owner can read. On Unix it has no name once it is open, so a killed process leaves none. */
public final class TempFile implements AutoCloseable {
    private final String contents;
    private final FileChannel file;

    /** {@code contents} names what it holds in a message, such as "rejected rows". */
    public TempFile(String contents) {
        this.contents = contents;
        try {
            file = FileChannel.open(
                    Files.createTempFile("loadstar-spool-", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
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
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
