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
                source.get("format").flatMap(item -> item.choice(FileFormat.class)),
                source.get("delimiter")
                        .flatMap(item -> item.parsed(
                                ReadOptionsReader::delimiter, "one character such as \";\" or \"|\", or tab")),
                source.get("encoding")
                        .flatMap(item -> item.parsed(
                                ReadOptionsReader::encoding, "a name such as utf-8, utf-16 or windows-1252")),
                source.get("skip")
                        .flatMap(item -> item.parsed(ReadOptionsReader::count, "the number of lines above the header")),
                source.entry("nulls").map(ReadOptionsReader::nulls).orElse(List.of()),
                source.get("decimal_mark")
                        .flatMap(item -> item.parsed(
                                text -> Optional.of(text)
                                        .filter(mark -> mark.matches("[.,]"))
                                        .map(mark -> mark.charAt(0)),
                                "\".\" or \",\"")),
                source.get("sheet").flatMap(Item::text),
                source.get("unnest").flatMap(Item::text),
                framing(source));
    }

    private static LayoutOptions framing(Options source) {
        Optional<Boolean> header = source.get("header").flatMap(item -> item.parsed(Item::truth, "true or false"));
        if (!header.orElse(true)
                && source.get("columns").filter(ReadOptionsReader::hasNames).isEmpty()) {
            source.get("header")
                    .ifPresent(
                            item -> item.mistake(
                                    "`header: false` needs `columns` to name the cells in order, as in {day: date, item: text}."));
        }
        Optional<String> delimiter = source.get("delimiter").flatMap(Item::text);
        return new LayoutOptions(
                header,
                source.get("skip_footer")
                        .flatMap(item -> item.parsed(ReadOptionsReader::count, "the number of rows below the data")),
                source.get("quote")
                        .flatMap(item -> item.parsed(
                                text -> quote(text).filter(mark -> !delimiter.equals(Optional.of(text))),
                                "none, or one character such as \"'\" that is not the delimiter")));
    }

    private static boolean hasNames(Item columns) {
        return !(columns.isMapping() ? columns.entries() : columns.items()).isEmpty();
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
