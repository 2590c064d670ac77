package dev.loadstar.shadow;

import java.util.List;
import java.util.Optional;

/**
 * One step of a switch, which happens whole or not at all. After a crash the moves are made again from the first.
 *
 * @param statements several of them run as one transaction
 * @param pending for a move that must not be made twice, a query that gives a row until it has been made
 */
public record Move(List<String> statements, Optional<String> pending) {
    public static Move repeatable(String statement) {
        return new Move(List.of(statement), Optional.empty());
    }

    public static Move once(String statement, String pending) {
        return new Move(List.of(statement), Optional.of(pending));
    }
}
