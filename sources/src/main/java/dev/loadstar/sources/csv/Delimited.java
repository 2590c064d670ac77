package dev.loadstar.sources.csv;

import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.layout.StrayQuotes;
import java.util.List;
import java.util.Optional;

/**
 * What the fast read needs to know of a CSV file in UTF-8, whose header it can skip by counting lines.
 *
 * @param headerLines the lines above the first row
 * @param fields for each cell of a row its field, or {@link #NO_FIELD}
 * @param quote an ASCII character, or {@code NO_QUOTE}, which equals no byte
 * @param names for each cell its name, or none if repeats of the header are not looked for
 * @param strays empty if the model gives {@code quote}, which turns that check off
 */
record Delimited(
        DataFile file,
        byte delimiter,
        int headerLines,
        List<Integer> fields,
        char quote,
        List<String> names,
        Optional<StrayQuotes> strays,
        CsvFooter end) {
    /** A cell that has no name, and must be blank. */
    static final int NO_FIELD = -1;
}
