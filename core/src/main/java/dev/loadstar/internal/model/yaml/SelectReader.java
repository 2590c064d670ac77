package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.model.SelectText;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlText;
import dev.loadstar.model.Place;
import dev.loadstar.model.Word;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads a {@code select}, or the {@code file} that holds one, and keeps track of where each of its characters stands. */
final class SelectReader {
    private static final Pattern LINE_COMMENT = Pattern.compile("--[^\\n]*");
    private static final Pattern ESCAPE =
            Pattern.compile("\\\\(?:[xu]((?<=x)\\p{XDigit}{2}|\\p{XDigit}{4})|([\"/\\\\])|.)");
    private static final Pattern BLOCK_HEADER = Pattern.compile("(?:[&!]\\S*+\\s++)*+[|>]");

    private final Path project;
    private final List<String> modelLines;
    private final List<String> unescapedLines;
    private final StringBuilder fileTexts = new StringBuilder();

    SelectReader(Path project, String model) {
        this.project = project;
        modelLines = model.lines().toList();
        unescapedLines = Lists.map(modelLines, line -> ESCAPE.matcher(line).replaceAll(SelectReader::unescaped));
    }

    /** What an escape between double quotes stands for, in as many columns. */
    private static String unescaped(MatchResult escape) {
        String meant = escape.group(1) == null
                ? Objects.requireNonNullElse(escape.group(2), " ")
                : Character.toString(Integer.parseInt(escape.group(1), 16));
        return Matcher.quoteReplacement(meant + " ".repeat(escape.group().length() - 1));
    }

    /** All that the files have held so far. */
    String fileTexts() {
        return fileTexts.toString();
    }

    /** Empty if the entry has neither key, or after a mistake. */
    Optional<SelectText> read(Options entry) {
        Optional<Item> select = entry.get("select");
        if (select.isEmpty()) {
            return entry.get("file").flatMap(this::fromFile);
        }
        entry.refuse("`select`", "file");
        return select.flatMap(Item::written).flatMap(written -> inline(select.get(), written));
    }

    private Optional<SelectText> inline(Item item, Word written) {
        Place start = written.place();
        String first = modelLines.get(start.line() - 1);
        boolean block = BLOCK_HEADER
                .matcher(first)
                .region(Math.min(start.column() - 1, first.length()), first.length())
                .lookingAt();
        boolean escapes = first.startsWith("\"", start.column() - 1);
        List<Place> places = places(
                written.text(), escapes ? unescapedLines : modelLines, block ? new Place(start.line() + 1, 1) : start);
        String blanked = withoutComments(written.text());
        for (Matcher comment = LINE_COMMENT.matcher(written.text()); comment.find(); ) {
            Place from = places.get(comment.start());
            if (blanked.charAt(comment.start()) == ' '
                    && places.get(comment.start()
                                            + comment.group().stripTrailing().length()
                                            - 1)
                                    .line()
                            != from.line()) {
                item.mistakes()
                        .add(
                                from,
                                "YAML joins these lines into one, so this comment would hide the lines after it. Begin the query with `select: |`.");
                return Optional.empty();
            }
        }
        return filled(item, written.text(), blanked, Place.FILE_NAME, places);
    }

    private Optional<SelectText> fromFile(Item item) {
        return item.text()
                .flatMap(name -> content(item, name).flatMap(text -> {
                    fileTexts.append(text);
                    item.mistakes().addFile(name, text);
                    return filled(
                            item,
                            text,
                            withoutComments(text),
                            name,
                            places(text, text.lines().toList(), new Place(1, 1)));
                }));
    }

    private Optional<String> content(Item item, String name) {
        try {
            Path file = project.resolve(name);
            if (!Files.isRegularFile(file)) {
                item.mistake("there is no file " + Values.show(name) + ". Its path starts at the folder of "
                        + Place.FILE_NAME + ".");
            } else if (Files.size(file) > YamlTree.LONGEST_TEXT) {
                item.mistake(Values.show(name) + " is larger than " + (YamlTree.LONGEST_TEXT >> 20)
                        + " MB. Move long lists of values into a source.");
            } else {
                return Optional.of(Files.readString(file).lines().collect(Collectors.joining("\n")));
            }
        } catch (CharacterCodingException e) {
            item.mistake(Values.show(name) + " is not UTF-8 text. Save it as UTF-8.");
        } catch (IOException | InvalidPathException e) {
            item.mistake("cannot read " + Values.show(name) + ": " + e);
        }
        return Optional.empty();
    }

    /** Variables are filled in last, so that none is needed for a comment, and no value can start one. */
    private static Optional<SelectText> filled(
            Item item, String written, String blanked, String file, List<Place> places) {
        NavigableMap<Integer, Integer> resumed = new TreeMap<>(Map.of(0, 0));
        IntFunction<Place> placeOf = offset -> {
            Map.Entry<Integer, Integer> from = Objects.requireNonNull(resumed.floorEntry(Math.max(0, offset)));
            return places.get(Math.min(from.getValue() + offset - from.getKey(), places.size() - 1));
        };
        return item.variables()
                .fill(
                        new Word(blanked, item.node().place(), false),
                        true,
                        resumed,
                        (message, offset) -> item.mistakes().add(file, places.get(offset), message))
                .map(word -> new SelectText(written.strip(), word.text(), file, placeOf));
    }

    /** With a space for each character that is in no token. U+FEFF is a space that has no width. */
    private static String withoutComments(String text) {
        StringBuilder blanked = new StringBuilder(text.length());
        for (SqlText.Token token : new SqlLexer().read(text).tokens()) {
            blanked.append(" ".repeat(token.start() - blanked.length()))
                    .append(token.text().equals("\uFEFF") ? " " : token.text());
        }
        return blanked.toString() + " ".repeat(text.length() - blanked.length());
    }

    /** The place of each character and of the end. YAML only takes away indentation, quotes and escapes, so each is the next of its kind in the file. */
    private static List<Place> places(String text, List<String> lines, Place start) {
        List<Place> places = new ArrayList<>();
        int line = start.line() - 1;
        int column = start.column() - 1;
        for (int i = 0; i < text.length(); i++) {
            char wanted = text.charAt(i);
            if (!Character.isWhitespace(wanted)) {
                while (line < lines.size() - 1 && lines.get(line).indexOf(wanted, column) < 0) {
                    line++;
                    column = 0;
                }
                int found = line < lines.size() ? lines.get(line).indexOf(wanted, column) : -1;
                column = found < 0 ? column : found + 1;
            }
            places.add(new Place(line + 1, Character.isWhitespace(wanted) ? column + 1 : Math.max(1, column)));
        }
        places.add(new Place(line + 1, column + 1));
        return places;
    }
}
