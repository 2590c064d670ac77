package dev.loadstar.spi.source;

import dev.loadstar.spi.source.layout.LineOptions;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

/**
 * The options with which the model says how a source is read.
 *
 * @param skip the lines, or a sheet's rows, above the header
 * @param nulls the spellings of NULL, besides the empty cell
 * @param unnest the array, by its flattened name, that gives a row for each element; or the XML element that is a row
 */
public record ReadOptions(
        Optional<FileFormat> format,
        Optional<String> delimiter,
        Optional<Charset> encoding,
        Optional<Integer> skip,
        List<String> nulls,
        Optional<Character> decimalMark,
        Optional<String> sheet,
        Optional<String> unnest,
        LayoutOptions layout) {
    public static final ReadOptions NONE = new ReadOptions(
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            List.of(),
            Optional.empty(),
            Optional.empty(),
            Optional.empty(),
            LayoutOptions.NONE);

    public ReadOptions withSkip(int lines) {
        return new ReadOptions(
                format, delimiter, encoding, Optional.of(lines), nulls, decimalMark, sheet, unnest, layout);
    }

    /** With the sheet or the element that is read. */
    public ReadOptions within(Optional<String> otherSheet, Optional<String> element) {
        return new ReadOptions(format, delimiter, encoding, skip, nulls, decimalMark, otherSheet, element, layout);
    }

    public ReadOptions with(LayoutOptions value) {
        return new ReadOptions(format, delimiter, encoding, skip, nulls, decimalMark, sheet, unnest, value);
    }

    public ReadOptions with(LineOptions value) {
        return with(layout.with(value));
    }

    public ReadOptions withDelimiter(String value) {
        return new ReadOptions(format, Optional.of(value), encoding, skip, nulls, decimalMark, sheet, unnest, layout);
    }

    public ReadOptions withEncoding(Optional<Charset> value) {
        return new ReadOptions(format, delimiter, value, skip, nulls, decimalMark, sheet, unnest, layout);
    }

    /** The encoding that a model or a command names, if there is one of that name. */
    public static Optional<Charset> encodingNamed(String name) {
        try {
            return Optional.of(Charset.forName(name.equalsIgnoreCase("latin-1") ? "latin1" : name));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }
}
