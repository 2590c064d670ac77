package dev.loadstar.internal.model;

import dev.loadstar.model.Word;
import java.util.Optional;

/** An entry of {@code join}; the condition is empty after a mistake. */
public record JoinModel(Word name, Word from, Optional<Word> by, Unmatched missing) {
    /** What becomes of a row whose key finds no partner. */
    public enum Unmatched {
        FAIL,
        KEEP,
        REJECT
    }
}
