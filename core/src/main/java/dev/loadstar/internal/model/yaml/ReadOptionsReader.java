package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.model.Word;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.layout.LineOptions;
import dev.loadstar.spi.source.layout.RowOptions;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
            "header_rows",
            "quote",
            "escape",
            "comment",
            "widths",
            "short_rows",
            "trim",
            "fill_down",
            "unpivot",
            "decimal_mark",
            "sheet",
            "unnest");

    private static final int MOST_HEADER_ROWS = 10;

    private enum ShortRows {
        PAD
    }

    private ReadOptionsReader() {}

    static ReadOptions read(Options source) {
        return new ReadOptions(
                source.choice("format", FileFormat.class),
                source.parsed(
                        "delimiter", ReadOptionsReader::delimiter, "one character such as \";\" or \"|\", or tab"),
                source.parsed("encoding", ReadOptions::encodingNamed, "a name such as utf-8, utf-16 or windows-1252"),
                source.parsed("skip", ReadOptionsReader::count, "the number of lines above the header"),
                source.entry("nulls").map(ReadOptionsReader::nulls).orElse(List.of()),
                source.parsed("decimal_mark", Item.matching("[.,]"), "\".\" or \",\"")
                        .map(mark -> mark.charAt(0)),
                source.text("sheet"),
                source.text("unnest"),
                layout(source));
    }

    private static Optional<Integer> count(String text) {
        return Optional.of(text).filter(digits -> digits.matches("\\d{1,6}")).map(Integer::valueOf);
    }

    private static Optional<String> delimiter(String text) {
        String delimiter = text.equals("tab") || text.equals("\\t") ? "\t" : text;
        return Optional.of(delimiter).filter(one -> one.length() == 1 && "\"\r\n\0".indexOf(one.charAt(0)) < 0);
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

    private static LayoutOptions layout(Options source) {
        Optional<Boolean> header = source.parsed("header", Item::truth, "true or false");
        if (!header.orElse(true)) {
            checkHeadless(source);
        }
        Set<String> taken = new HashSet<>(source.text("delimiter").stream().toList());
        Optional<Character> quote = mark(source, "quote", "\"'\" that is not the delimiter", taken);
        taken.add(String.valueOf(quote.orElse('"')));
        return new LayoutOptions(
                header,
                source.parsed("skip_footer", ReadOptionsReader::count, "the number of rows below the data"),
                quote,
                source.parsed(
                                "header_rows",
                                Item.whole(2, 1, MOST_HEADER_ROWS),
                                "a number from 1 to " + MOST_HEADER_ROWS)
                        .map(Long::intValue),
                new LineOptions(
                        mark(source, "escape", "'\\' that is neither the delimiter nor the quote", taken),
                        mark(source, "comment", "'#' that has no other meaning", taken),
                        widths(source),
                        source.is("short_rows", ShortRows.PAD)),
                new RowOptions(
                        source.parsed("trim", Item::truth, "true or false").orElse(true),
                        texts(source.words("fill_down")),
                        source.get("unpivot").flatMap(item -> unpivot(item, texts(source.words("exclude"))))));
    }

    private static void checkHeadless(Options source) {
        source.refuse("`header: false`", "header_rows", "unpivot");
        int names = source.get("columns").map(Item::children).orElse(List.of()).size();
        int widths = source.items("widths").size();
        if (names == 0) {
            source.mistake(
                    "header",
                    "`header: false` needs `columns` to name the cells in order, as in {day: date, item: text}.");
        } else if (widths > 0 && widths != names) {
            source.mistake(
                    "widths",
                    "under `header: false`, `widths` needs a number for each of the " + names + " `columns`.");
        }
    }

    /** A character that is not yet {@code taken}, to which it is added. */
    private static Optional<Character> mark(Options source, String key, String example, Set<String> taken) {
        return source.parsed(
                key,
                text -> text.equals("none")
                        ? Optional.of(LineOptions.NO_MARK)
                        : Optional.of(text)
                                .filter(one -> one.matches("[^\\p{Alnum}\\p{Cntrl}\\h,]")
                                        && one.length() == 1
                                        && taken.add(one))
                                .map(one -> one.charAt(0)),
                "none, or one character such as " + example);
    }

    private static List<Integer> widths(Options source) {
        if (source.get("widths").isPresent()) {
            source.refuse("`widths`", "delimiter", "quote", "escape", "short_rows");
        }
        return source.items("widths").stream()
                .flatMap(item -> item
                        .parsedOr(
                                Item.whole(5, 1, 99_999),
                                "`widths` lists the characters of each column, as in [4, 10, 3].")
                        .stream())
                .map(Long::intValue)
                .toList();
    }

    private static Optional<RowOptions.Unpivot> unpivot(Item item, List<String> excluded) {
        Options unpivot = item.options("keep", "into");
        List<String> keep = texts(unpivot.words("keep"));
        List<String> into = texts(unpivot.words("into"));
        unpivot.require("into", "the two new columns, as in [month, amount]");
        Set<String> staying = new HashSet<>(Lists.map(keep, Names::loose));
        if (into.size() != 2 || !into.stream().map(Names::loose).allMatch(staying::add)) {
            unpivot.mistake(
                    "into",
                    "`into` names two new columns, for a column's name and for its cell, as in [month, amount]. Neither may be under `keep`.");
            return Optional.empty();
        }
        return Optional.of(new RowOptions.Unpivot(
                keep, into.get(0), into.get(1), Lists.filter(excluded, name -> !staying.contains(Names.loose(name)))));
    }

    private static List<String> texts(List<Word> words) {
        return Lists.map(words, Word::text);
    }
}
