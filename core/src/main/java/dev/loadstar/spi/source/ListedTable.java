package dev.loadstar.spi.source;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;

/**
 * A table that a provider found, with what its database declares about it. Nothing here is verified.
 *
 * @param name a file's name without its extension, a sheet's, or a table's
 * @param secret whether the origin's URL holds a password or the like
 */
public record ListedTable(
        String name,
        Origin origin,
        Optional<String> sheet,
        Optional<String> unnest,
        boolean secret,
        List<String> key,
        List<ForeignKey> references,
        DetectedOptions detected,
        Nesting nesting) {
    /**
     * The columns that an unnested table shares with others, by their flattened names.
     *
     * @param inherited those from the elements around a row, whose values repeat on each row within
     * @param lists the arrays whose items are the rows of another table of the listing
     */
    public record Nesting(List<String> inherited, List<String> lists) {
        public static final Nesting NONE = new Nesting(List.of(), List.of());
    }

    /** A table that is not nested in another. */
    public ListedTable(
            String name,
            Origin origin,
            Optional<String> sheet,
            Optional<String> unnest,
            boolean secret,
            List<String> key,
            List<ForeignKey> references,
            DetectedOptions detected) {
        this(name, origin, sheet, unnest, secret, key, references, detected, Nesting.NONE);
    }

    /**
     * The options that a file needs in the model to give the right rows.
     *
     * @param names for the cells of a file without a header
     * @param findings why, in sentences
     * @param warnings what is still uncertain, or is left out without an option
     */
    public record DetectedOptions(
            ReadOptions options, List<String> names, List<String> findings, List<String> warnings) {
        public static final DetectedOptions USUAL = usual(Optional.empty());

        public static DetectedOptions usual(Optional<Charset> encoding) {
            return new DetectedOptions(ReadOptions.NONE.withEncoding(encoding), List.of(), List.of(), List.of());
        }
    }

    /**
     * A declared reference to a table of the same listing. One of several columns is an entry for each, in order.
     *
     * @param part the column's place in its reference, from 1
     */
    public record ForeignKey(String column, String table, String key, int part) {}

    public static ListedTable file(String name, String path, Optional<String> sheet, DetectedOptions layout) {
        return new ListedTable(
                name, new Origin.Local(path), sheet, Optional.empty(), false, List.of(), List.of(), layout);
    }

    /** The elements of an XML file that {@code unnest} names. */
    public static ListedTable elements(
            String name, String path, Optional<String> unnest, Nesting nesting, Optional<Charset> encoding) {
        return new ListedTable(
                name,
                new Origin.Local(path),
                Optional.empty(),
                unnest,
                false,
                List.of(),
                List.of(),
                DetectedOptions.usual(encoding),
                nesting);
    }

    /** The same table of other files. */
    public ListedTable at(String otherName, String path) {
        return new ListedTable(
                otherName, new Origin.Local(path), sheet, unnest, secret, key, references, detected, nesting);
    }
}
