package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.text.Durations;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.model.Incremental;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.model.Word;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.Duration;
import java.util.Optional;

/**
 * The column that tells which of a source's rows to read.
 *
 * @param column a timestamp, a date or an integer
 * @param lookback how far before the last mark a read starts: in seconds, or for an integer in its own units
 * @param followsDeletes whether keys that the source no longer has are retired
 */
public record Watermark(Column column, long lookback, boolean followsDeletes) {
    /** Empty after a mistake. */
    public static Optional<Watermark> resolve(Incremental.Mark mark, Formula formula, Mistakes mistakes) {
        Expression.Reference value = (Expression.Reference) formula.value();
        Column column = new Column(value.column(), value.type());
        if (column.name().startsWith("_")) {
            mistakes.add(mark.column(), "a watermark must be one of the source's own columns.");
            return Optional.empty();
        }
        if (!column.type().hasDate() && !column.type().equals(Type.INTEGER)) {
            mistakes.add(
                    mark.column(),
                    "a watermark is a timestamp, a date or an integer, and '" + column.name() + "' is "
                            + column.type() + ". Declare its type, as in `columns: {" + column.name()
                            + ": timestamp}`.");
            return Optional.empty();
        }
        long lookback =
                mark.lookback().map(word -> lookback(word, column, mistakes)).orElse(0L);
        return Optional.of(new Watermark(column, lookback, mark.followsDeletes()));
    }

    /** The watermark if the column is still as it was staged; empty if the lookback does not suit it. */
    public static Optional<Watermark> assuming(Incremental.Mark mark, Column column) {
        return amount(mark.lookback().map(Word::text).orElse("0"), column)
                .map(lookback -> new Watermark(column, lookback, mark.followsDeletes()));
    }

    private static Optional<Long> amount(String text, Column column) {
        return column.type().hasDate() && !text.equals("0")
                ? Durations.parse(text).map(Duration::toSeconds)
                : Optional.of(text)
                        .filter(digits -> digits.matches("\\d{1,18}"))
                        .map(Long::valueOf);
    }

    private static long lookback(Word written, Column column, Mistakes mistakes) {
        String text = written.text();
        boolean timed = column.type().hasDate();
        Optional<Long> amount = amount(text, column);
        if (amount.isEmpty()) {
            mistakes.add(
                    written,
                    "`lookback` on the " + column.type() + " '" + column.name() + "' must be "
                            + (timed ? "a length of time such as 90s, 15m, 1h or 2d" : "a whole number such as 100")
                            + ", not " + Values.show(text) + ".");
        }
        return amount.orElse(0L);
    }
}
