package dev.loadstar.sources.format;

import dev.loadstar.sources.location.DataFile;
import java.util.List;

/**
 * Delimited text in UTF-8, under a header so simple that it can be skipped by counting lines.
 *
 * @param headerLines the lines above the first row
 * @param fields for each cell of a row its field, or {@link #NO_FIELD}
 */
public record Delimited(DataFile file, byte delimiter, int headerLines, List<Integer> fields) {
    /** A cell that has no name, and must be blank. */
    public static final int NO_FIELD = -1;

    /** The most that a line may have, even if all are blank. */
    public static final int MOST_CELLS = CsvSplitter.MOST_CELLS;
}
