package dev.loadstar.sources.json;

import dev.loadstar.sources.file.DataFile;
import dev.loadstar.spi.source.ReadOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts a large file of JSON Lines where a line begins with a brace, so that several threads can read it. A cut inside a value
 * leaves the piece before it malformed, and the file is then read whole.
 */
final class JsonPieces {
    private static final long BYTES_WORTH_A_THREAD = 8 << 20;
    private static final int BYTES_SEARCHED = 1 << 16;

    private JsonPieces() {}

    /** None if the file is to be read whole. */
    static List<JsonInput> of(DataFile file, ReadOptions options) {
        long size = file.size();
        long count = Math.min(Runtime.getRuntime().availableProcessors(), size / BYTES_WORTH_A_THREAD);
        if (count < 2
                || options.encoding().isPresent()
                || options.skip().isPresent()
                || file.member().isPresent()
                || file.gzipped()
                || firstByte(file) != '{') {
            return List.of();
        }
        List<JsonInput> pieces = new ArrayList<>();
        long start = 0;
        for (long piece = 1; piece <= count; piece++) {
            long end = piece == count ? size : objectAfter(file, size * piece / count);
            if (end > start) {
                long from = start;
                pieces.add(JsonInput.of(file).withContent(() -> file.open(from, end)));
                start = end;
            }
        }
        return pieces.size() < 2 ? List.of() : pieces;
    }

    private static int firstByte(DataFile file) {
        return file.read(InputStream::read);
    }

    /** Where the next line that begins with a brace starts, or -1 if none is near. */
    private static long objectAfter(DataFile file, long position) {
        try (InputStream in = file.open(position, position + BYTES_SEARCHED)) {
            int found = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1).indexOf("\n{");
            return found < 0 ? -1 : position + found + 1;
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }
}
