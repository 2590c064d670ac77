package dev.loadstar.sources.typing;

import dev.loadstar.sources.file.TempFile;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.spi.source.ValueBatch;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** Bad rows, kept in a temporary file while the good ones load, since there may be millions. */
final class RejectSpool implements Rows, AutoCloseable {
    private final TempFile file = new TempFile("rejected rows");
    private final DataOutputStream out = new DataOutputStream(new BufferedOutputStream(file.output()));
    private long unread;

    void add(String detail, long row, String values) {
        try {
            write(detail);
            out.writeLong(row);
            write(values);
            unread++;
        } catch (IOException e) {
            throw file.failure(e);
        }
    }

    @Override
    public Batches batches() {
        try {
            out.flush();
            DataInputStream in = new DataInputStream(new BufferedInputStream(file.input()));
            return ValueBatch.batches(() -> next(in), this::close);
        } catch (IOException e) {
            throw file.failure(e);
        }
    }

    private Object @Nullable [] next(DataInputStream in) {
        try {
            return unread-- > 0 ? new Object[] {read(in), in.readLong(), read(in)} : null;
        } catch (IOException e) {
            throw file.failure(e);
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
        file.close();
    }
}
