package dev.loadstar.sources.csv;

import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.layout.StrayQuotes;
import java.util.List;
import java.util.Optional;

/**
 * Delimited text in UTF-8, under a header so simple that it can be skipped by counting lines.
 *
 * @param headerLines the lines above the first row
 * @param fields for each cell of a row its field, or {@link #NO_FIELD}
 * @param quote an ASCII character, or one that equals no byte
 * @param names for each cell its name, or none if no line can be told to repeat the header
 * @param strays empty if the model vouches for the quotes
 */
public record Delimited(
        DataFile file,
        byte delimiter,
        int headerLines,
        List<Integer> fields,
        char quote,
        List<String> names,
        Optional<StrayQuotes> strays,
        CsvFooter end) {
    /** A cell that has no name, and must be blank. */
    public static final int NO_FIELD = -1;
}
