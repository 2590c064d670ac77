package dev.loadstar.sources.json;

import com.fasterxml.jackson.core.JsonParseException;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Futures;
import dev.loadstar.internal.base.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What a first pass over JSON finds.
 *
 * @param byLine whether each line has to be parsed alone, as some are malformed
 * @param rows counts those that are no objects too
 * @param pieces the file in parts that can be read side by side; none if it must be read whole
 */
record Discovery(Flattener flattener, boolean byLine, long rows, long objects, List<Piece> pieces) {
    record Piece(JsonText text, long rowsBefore) {}

    /** Reads the pieces side by side if there are any. A fault is left to a pass over the whole, which can name its line. */
    static Discovery of(JsonText whole, List<JsonInput> pieces, Predicate<String> unnests) {
        List<JsonText> texts = Lists.map(pieces, piece -> new JsonText(piece, whole.spec()));
        List<Optional<Discovery>> found = Lists.map(
                Lists.map(texts, text -> Futures.start("loadstar-json", () -> ofPiece(text, unnests))), Futures::join);
        return found.isEmpty() || found.contains(Optional.empty())
                ? of(whole, unnests, false)
                : joined(texts, Lists.map(found, Optional::orElseThrow));
    }

    private static Optional<Discovery> ofPiece(JsonText text, Predicate<String> unnests) {
        try {
            return Optional.of(read(text, unnests, false)).filter(piece -> piece.rows == piece.objects);
        } catch (IOException | LoadstarException e) {
            return Optional.empty();
        }
    }

    private static Discovery joined(List<JsonText> texts, List<Discovery> found) {
        Flattener flattener = found.get(0).flattener;
        found.stream().skip(1).forEach(later -> flattener.addAll(later.flattener));
        List<Piece> pieces = new ArrayList<>();
        long rows = 0;
        for (int i = 0; i < texts.size(); i++) {
            pieces.add(new Piece(texts.get(i), rows));
            rows += found.get(i).rows;
        }
        return new Discovery(flattener, false, rows, rows, pieces);
    }

    private static Discovery of(JsonText text, Predicate<String> unnests, boolean byLine) {
        try {
            return read(text, unnests, byLine);
        } catch (IOException e) {
            if (e instanceof JsonParseException && !byLine && text.hasLines()) {
                return of(text, unnests, true);
            }
            throw text.failure(e);
        }
    }

    private static Discovery read(JsonText text, Predicate<String> unnests, boolean byLine) throws IOException {
        Flattener flattener = new Flattener(text, unnests);
        long count = 0;
        long objects = 0;
        try (JsonRows rows = new JsonRows(text, flattener, byLine)) {
            for (JsonRows.Row row = rows.next(); row != null; row = rows.next()) {
                count++;
                objects += row.problem() == null ? 1 : 0;
                for (Flattener.Entry entry : row.entries()) {
                    entry.member().note(entry.cell());
                }
            }
        }
        return new Discovery(flattener, byLine, count, objects, List.of());
    }
}
