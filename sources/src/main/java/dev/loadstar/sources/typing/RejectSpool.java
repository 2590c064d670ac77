package dev.loadstar.sources.typing;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Rows;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Bad rows, kept in a temporary file while the good ones load, since there may be millions. */
final class RejectSpool implements Rows, AutoCloseable {
    private final FileChannel file;
    private final DataOutputStream out;
    private long unread;

    RejectSpool() {
        try {
            file = FileChannel.open(
                    Files.createTempFile("loadstar-rejects-", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw failure(e);
        }
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    }

    void add(String detail, long row, String values) {
        try {
            write(detail);
            out.writeLong(row);
            write(values);
            unread++;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    @Override
    public Batches batches() {
        try {
            out.flush();
            DataInputStream in =
                    new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
            return ValueBatch.batches(() -> next(in), this::close);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private Object @Nullable [] next(DataInputStream in) {
        try {
            return unread-- > 0 ? new Object[] {read(in), in.readLong(), read(in)} : null;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void write(String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String read(DataInputStream in) throws IOException {
        return new String(in.readNBytes(in.readInt()), StandardCharsets.UTF_8);
    }

    @Override
    public void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private static LoadstarException failure(IOException cause) {
        return new LoadstarException(
                Fault.ENVIRONMENT, "Cannot keep rejected rows in the temporary folder: " + cause.getMessage(), cause);
    }
}
