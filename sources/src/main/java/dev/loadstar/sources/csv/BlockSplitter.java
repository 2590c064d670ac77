package dev.loadstar.sources.csv;

import dev.loadstar.sources.table.FastPathDeclined;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Cuts delimited text into blocks of whole rows, for any number of threads. Whether a line break is inside quotes is
 * guessed from the number of quotes before it. A wrong guess leaves a quote open, and the block's reader declines.
 */
final class BlockSplitter implements AutoCloseable {
    /** What a reader may look at beyond a block's end. */
    private static final int SLACK = 64;

    private static final int BLOCK_BYTES = 1 << 17;
    private static final int LARGEST = 1 << 22;

    /** What is always left for the next block, so that the last one has the footer and the rows above it. */
    private static final int KEPT_BACK = 1 << 12;

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** One reader's buffer. Its text always ends in a line break. */
    static final class Block {
        byte[] bytes = new byte[0];
        int start;
        int end;

        /** The count of rows above it, and down to its end. Its reader completes the latter for the next block. */
        CompletableFuture<Long> rowsBefore = new CompletableFuture<>();

        CompletableFuture<Long> rowsThrough = new CompletableFuture<>();
    }

    private final Delimited text;
    private final int blockBytes;
    private @Nullable InputStream content;
    private byte[] carriedOver = new byte[0];
    private CompletableFuture<Long> rows = CompletableFuture.completedFuture(0L);
    private int headerLines;
    private boolean ended;

    BlockSplitter(Delimited text, long fileBytes) {
        this.text = text;
        // For each of thousands of small files, clearing a whole block would take longer than reading it.
        blockBytes = (int) Math.min(BLOCK_BYTES, fileBytes + 2 * KEPT_BACK);
        headerLines = text.headerLines();
    }

    /** Fills a block with the next rows, unless there are none. */
    synchronized boolean next(Block block) {
        if (ended) {
            return false;
        }
        boolean first = content == null;
        try {
            fill(block);
        } catch (IOException e) {
            throw text.file().unreadable(e);
        }
        int mark = BYTE_ORDER_MARK.length;
        block.start = first && Arrays.equals(block.bytes, 0, mark, BYTE_ORDER_MARK, 0, mark) ? mark : 0;
        for (; headerLines > 0 && block.start < block.end; block.start++) {
            byte letter = block.bytes[block.start];
            headerLines -= letter == '\n' || (letter == '\r' && block.bytes[block.start + 1] != '\n') ? 1 : 0;
        }
        if (headerLines > 0 && !ended) {
            throw new FastPathDeclined();
        }
        if (ended) {
            block.end = text.end()
                    .rowsEnd(block.bytes, block.start, block.end, first)
                    .orElseThrow(FastPathDeclined::new);
        }
        block.rowsBefore = rows;
        rows = new CompletableFuture<>();
        block.rowsThrough = rows;
        return true;
    }

    private void fill(Block block) throws IOException {
        if (content == null) {
            content = text.file().open();
        }
        int length = carriedOver.length;
        for (int size = Math.max(blockBytes, 2 * length); ; size *= 2) {
            if (size > 2 * LARGEST) {
                throw new FastPathDeclined();
            }
            if (block.bytes.length < size + SLACK) {
                block.bytes = Arrays.copyOf(block.bytes, size + SLACK);
            }
            System.arraycopy(carriedOver, 0, block.bytes, 0, carriedOver.length);
            length += content.readNBytes(block.bytes, length, size - length);
            if (length < size) {
                ended = true;
                block.bytes[length] = '\n';
                block.end = length + 1;
                return;
            }
            block.end = lastRowEnd(block.bytes, length - KEPT_BACK, size < LARGEST);
            if (block.end > 0) {
                carriedOver = Arrays.copyOfRange(block.bytes, block.end, length);
                return;
            }
        }
    }

    /** A quote inside a bare cell spoils the count, so in the end any line break will do. */
    private int lastRowEnd(byte[] bytes, int length, boolean outsideQuotes) {
        char quote = text.quote();
        boolean quoted = quote < 0x80 && hasOddQuotes(bytes, length, quote);
        for (int i = length - 1; i >= 0; i--) {
            quoted ^= bytes[i] == quote;
            if ((bytes[i] == '\n' || bytes[i] == '\r') && !(quoted && outsideQuotes)) {
                return i + 1;
            }
        }
        return 0;
    }

    /** Eight bytes at a time, as this is the one pass that threads cannot share. */
    private static boolean hasOddQuotes(byte[] bytes, int length, char quote) {
        long quotes = 0x0101010101010101L * quote;
        long low = 0x7F7F7F7F7F7F7F7FL;
        long marks = 0;
        int i = 0;
        for (; i + Long.BYTES <= length; i += Long.BYTES) {
            long word = (long) WORDS.get(bytes, i) ^ quotes;
            marks ^= ~(((word & low) + low) | word | low);
        }
        for (; i < length; i++) {
            marks ^= bytes[i] == quote ? 1 : 0;
        }
        return Long.bitCount(marks) % 2 == 1;
    }

    @Override
    public synchronized void close() {
        ended = true;
        try {
            if (content != null) {
                content.close();
            }
        } catch (IOException e) {
            throw text.file().unreadable(e);
        }
    }
}
