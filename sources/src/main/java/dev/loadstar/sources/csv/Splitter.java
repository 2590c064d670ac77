package dev.loadstar.sources.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.loadstar.spi.source.LayoutOptions;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Splits text into records, and skips blank lines and comments. */
sealed interface Splitter permits CsvSplitter, WidthSplitter {
    static Splitter of(Reader text, String delimiter, LayoutOptions options) {
        return options.lines().widths().isEmpty()
                ? new CsvSplitter(text, delimiter, options)
                : new WidthSplitter(text, options.lines());
    }

    /** The next record, or null. Throws {@link CsvParseException} for a stray quote or a row past the limits. */
    String @Nullable [] next();

    /** The line that the last record began on, from 1. */
    long line();
}
