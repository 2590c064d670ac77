package dev.loadstar.internal.model;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.sql.SingleQuery;
import dev.loadstar.model.Word;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Optional;

/** An entry of {@code checks}. */
public record CheckModel(Word name, Form form, boolean warns) {
    /** What a check asks for. Each {@code key} is the one that chose the form, for mistakes to point at. */
    public sealed interface Form {}

    /** A condition on each row, or on aggregates. */
    public record Condition(Word text) implements Form {}

    /** A limit on the rows that are filtered or rejected. */
    public record MaxDropped(Word key, BigDecimal percent) implements Form {}

    /** A limit on the rows on the unknown member of one role, or of each. */
    public record MaxUnknown(Word key, BigDecimal percent, Optional<Word> role) implements Form {}

    /** A row for each day between the first and the last. */
    public record NoGaps(Word key, Word role) implements Form {}

    /** A limit on the age of the newest value of a column or a calendar role. */
    public record Fresh(Word subject, Duration within) implements Form {}

    /** A query that must be empty. */
    public record Query(QueryModel text, Mistakes mistakes) implements Form {
        /** The one statement that a backend runs; empty after a mistake. */
        public Optional<String> on(String backend) {
            return text.of().apply(backend).flatMap(written -> {
                try {
                    return Optional.of(SingleQuery.of(written.text(), "a check's `sql`"));
                } catch (LoadstarException e) {
                    mistakes.add(written, String.valueOf(e.getMessage()));
                    return Optional.empty();
                }
            });
        }
    }
}
