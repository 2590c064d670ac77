package dev.loadstar.plan;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.star.Dimension;
import dev.loadstar.star.Growth;
import dev.loadstar.star.Staging;
import dev.loadstar.star.Upkeep;
import dev.loadstar.state.Published;
import dev.loadstar.state.State;
import dev.loadstar.type.Values;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** How a dimension's history is defined now, against how it was when it was last published. */
record HistoryChange(Dimension.Minted dimension, Map<String, String> before, Map<String, String> now) {
    static HistoryChange of(Dimension.Minted dimension, State state) {
        return new HistoryChange(
                dimension,
                published(dimension, state).map(old -> old.basis().tracked()).orElse(Map.of()),
                new Bases(state).of(dimension).tracked());
    }

    static Optional<Published> published(Dimension dimension, State state) {
        return state.existing(dimension.table().name()).flatMap(shape -> state.publishedOf(shape.name()));
    }

    /** The tracked columns whose values are computed in a new way, or were not tracked. That dates no change. */
    List<String> edited() {
        return now.keySet().stream()
                .filter(column -> !column.equals(Upkeep.IS_DELETED.name()) && !isIn(column, now, before))
                .toList();
    }

    /** The columns that were tracked and no longer are. */
    List<String> released() {
        return before.keySet().stream()
                .filter(column -> !now.containsKey(column) && !isIn(column, before, now))
                .toList();
    }

    /** Whether one side's column is on the other, under its own name or under one that only the other has. */
    private static boolean isIn(String column, Map<String, String> side, Map<String, String> other) {
        String meaning = side.get(column);
        return other.containsKey(column)
                ? Objects.equals(other.get(column), meaning)
                : other.entrySet().stream()
                        .anyMatch(renamed -> !side.containsKey(renamed.getKey())
                                && renamed.getValue().equals(meaning));
    }

    /** Refuses to narrow the history unasked, and to date a change before what was already observed. */
    void check(Optional<Published> published, LocalDateTime asOf, boolean rebuild, boolean allowLoss) {
        String table = dimension.table().name();
        if (!released().isEmpty()
                && !allowLoss
                && published.filter(old -> old.rows() > 0).isPresent()) {
            throw new LoadstarException(
                    Fault.MODEL,
                    table + " no longer keeps the history of " + String.join(", ", released())
                            + ", so the earlier values would be discarded, and the versions that differ only in them.\nRestore `history`, or build with --allow-loss if this is meant.");
        }
        Optional<LocalDateTime> last = published.flatMap(old -> old.basis().asOf());
        if (isDatedByBuilds(dimension)
                && !rebuild
                && last.filter(asOf::isBefore).isPresent()) {
            throw new LoadstarException(
                    Fault.MODEL,
                    table + " was last built as of " + Values.format(last.get())
                            + ", and its history cannot go back to " + Values.format(asOf)
                            + ".\nGive a later --as-of, or date each change by a column of the source with `latest`.");
        }
    }

    static boolean isDatedByBuilds(Dimension.Minted dimension) {
        return dimension
                .upkeep()
                .history()
                .filter(history ->
                        history.dated().isEmpty() || dimension.upkeep().marksDeletes())
                .isPresent();
    }

    /** Whether all that it ever observed is still in staging, so that it is worked out from there each time. */
    static boolean isDerived(Dimension.Minted dimension) {
        return dimension.upkeep().isDated()
                && dimension.pipeline().input() instanceof Staging source
                && source.growth() != Growth.WHOLE;
    }
}
