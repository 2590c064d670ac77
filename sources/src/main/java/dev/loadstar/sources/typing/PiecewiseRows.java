package dev.loadstar.sources.typing;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.sources.table.FastRows;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Convention;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A fast read that is the careful one, run on each piece of a table by itself so that threads can share the pieces. It gives up
 * at a bad row, which only a read of the whole can report in order.
 */
public final class PiecewiseRows implements FastRows {
    /** Consecutive rows of a table. */
    public record Piece(RawTable table, long rowsBefore) {}

    private final Queue<CarefulRead> waiting = new ConcurrentLinkedQueue<>();

    private PiecewiseRows() {}

    /** Empty if a column's notation has to be learnt from all of its cells. */
    public static Optional<FastRows> of(
            SourceSpec spec, String file, List<Piece> pieces, List<Mapping> columns, ZoneId zone) {
        if (pieces.isEmpty()
                || columns.stream()
                        .anyMatch(column -> needsNotation(pieces.get(0).table(), column))) {
            return Optional.empty();
        }
        PiecewiseRows rows = new PiecewiseRows();
        for (Piece piece : pieces) {
            NotationScan none = new NotationScan(piece.table(), spec.options());
            rows.waiting.add(new CarefulRead(spec, file, piece.table(), none, columns, zone, () -> {})
                    .asPiece(piece.rowsBefore()));
        }
        return Optional.of(rows);
    }

    private static boolean needsNotation(RawTable table, Mapping column) {
        Type type = column.cellType();
        return (type.hasDate() || type.isNumber())
                && column.format().isEmpty()
                && column.field()
                        .filter(field -> table.mayNeedNotation(field, type))
                        .isPresent();
    }

    @Override
    public Map<String, Convention.Use> conventions() {
        return Map.of();
    }

    @Override
    public List<Batches> partitions(int most) {
        return Lists.generate(Math.min(most, waiting.size()), any -> batches());
    }

    @Override
    public Batches batches() {
        return new Batches() {
            private @Nullable Batches piece;

            @Override
            public @Nullable Batch next() {
                Batch batch = piece == null ? null : piece.next();
                for (CarefulRead read; batch == null && (read = waiting.poll()) != null; ) {
                    close();
                    piece = read.rows().batches();
                    batch = piece.next();
                }
                return batch;
            }

            @Override
            public void close() {
                if (piece != null) {
                    piece.close();
                    piece = null;
                }
            }
        };
    }
}
