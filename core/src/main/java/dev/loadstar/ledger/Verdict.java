package dev.loadstar.ledger;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far one claim of the model holds.
 *
 * @param claim what is claimed, as a phrase
 * @param rows the rows that break it
 * @param columns the names of the examples' columns
 */
public record Verdict(
        String table, Kind kind, String claim, long rows, List<String> columns, List<List<@Nullable Object>> examples) {
    /** What a claim is about. */
    public enum Kind {
        VALUES,
        KEY,
        LOOKUP
    }
}
