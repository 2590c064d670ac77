package dev.loadstar.internal.model.yaml;

import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.ReadOptions;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the options that say how a source's files are written. */
final class ReadOptionsReader {
    /** These mean nothing for a database. */
    static final List<String> FILE_KEYS = List.of(
            "format",
            "delimiter",
            "encoding",
            "skip",
            "header",
            "skip_footer",
            "quote",
            "decimal_mark",
            "sheet",
            "unnest");

    private ReadOptionsReader() {}

    static ReadOptions read(Options source) {
        return new ReadOptions(
                source.choice("format", FileFormat.class),
                source.parsed(
                        "delimiter", ReadOptionsReader::delimiter, "one character such as \";\" or \"|\", or tab"),
                source.parsed("encoding", ReadOptionsReader::encoding, "a name such as utf-8, utf-16 or windows-1252"),
                source.parsed("skip", ReadOptionsReader::count, "the number of lines above the header"),
                source.entry("nulls").map(ReadOptionsReader::nulls).orElse(List.of()),
                source.parsed("decimal_mark", Item.matching("[.,]"), "\".\" or \",\"")
                        .map(mark -> mark.charAt(0)),
                source.text("sheet"),
                source.text("unnest"),
                framing(source));
    }

    private static LayoutOptions framing(Options source) {
        Optional<Boolean> header = source.parsed("header", Item::truth, "true or false");
        if (!header.orElse(true)
                && source.get("columns").map(Item::children).orElse(List.of()).isEmpty()) {
            source.mistake(
                    "header",
                    "`header: false` needs `columns` to name the cells in order, as in {day: date, item: text}.");
        }
        Optional<String> delimiter = source.text("delimiter");
        return new LayoutOptions(
                header,
                source.parsed("skip_footer", ReadOptionsReader::count, "the number of rows below the data"),
                source.parsed(
                        "quote",
                        text -> quote(text).filter(mark -> !delimiter.equals(Optional.of(text))),
                        "none, or one character such as \"'\" that is not the delimiter"));
    }

    private static Optional<Integer> count(String text) {
        return Optional.of(text).filter(digits -> digits.matches("\\d{1,6}")).map(Integer::valueOf);
    }

    private static Optional<Character> quote(String text) {
        return text.equals("none")
                ? Optional.of(LayoutOptions.NO_QUOTE)
                : Optional.of(text)
                        .filter(one -> one.matches("[^\\p{Alnum}\\p{Cntrl}\\h,]") && one.length() == 1)
                        .map(one -> one.charAt(0));
    }

    private static Optional<String> delimiter(String text) {
        String delimiter = text.equals("tab") || text.equals("\\t") ? "\t" : text;
        return Optional.of(delimiter).filter(one -> one.length() == 1 && "\"\r\n\0".indexOf(one.charAt(0)) < 0);
    }

    private static Optional<Charset> encoding(String name) {
        try {
            return Optional.of(Charset.forName(name.equalsIgnoreCase("latin-1") ? "latin1" : name));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /** An unquoted NULL is YAML's null, but here it can only mean those four letters. */
    private static List<String> nulls(Item list) {
        return (list.isNull() ? List.of(list) : list.items())
                .stream()
                        .flatMap(item -> item.isNull()
                                ? Stream.of(((YamlNode.Scalar) item.node()).text())
                                : item.text().stream())
                        .filter(text -> !text.isEmpty())
                        .toList();
    }
}
