package dev.loadstar.sources.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.sources.layout.HeaderRows;
import dev.loadstar.sources.layout.TableTop;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.SourceSpec;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A file's first lines as one delimiter splits them, and which of them is then the header. */
final class CsvSample {
    private static final int MOST_TITLES = 30;
    private static final Pattern VALUE = Pattern.compile("[-+$€£]?\\d[-\\d.,:/' T]*+%?");
    private static final Pattern MISSING = Pattern.compile("(?i)#?n/?a|nan|null|none|unknown|\\\\N|[-?.]+");
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    /**
     * A record that is not blank.
     *
     * @param line where it begins among the sample's lines, from 0
     * @param broken whether its quotes make no sense with this delimiter
     * @param spaced whether each comma that splits it is followed by a space, as in a sentence
     * @param partlySpaced whether only some are, as when a cell has a comma and lacks its quotes
     */
    record Row(int line, List<String> cells, boolean broken, boolean spaced, boolean partlySpaced) {
        int width() {
            return cells.size();
        }

        /** The width without the empty cells at the end. */
        int span() {
            int span = width();
            while (span > 0 && cells.get(span - 1).isEmpty()) {
                span--;
            }
            return span;
        }

        long filled() {
            return cells.stream().filter(cell -> !cell.isEmpty()).count();
        }

        boolean hasValueAt(int position) {
            return position < width() && VALUE.matcher(cells.get(position)).matches();
        }

        /** Whether every cell could be a name. Years can, from the second on. */
        boolean isWords() {
            return IntStream.range(0, width())
                    .noneMatch(i -> hasValueAt(i)
                            && !(i > 0 && YEAR.matcher(cells.get(i)).matches()));
        }

        boolean isSentence() {
            return spaced && cells.stream().anyMatch(cell -> cell.contains(" "));
        }
    }

    private final String delimiter;
    private final LayoutOptions layoutOptions;
    private final Set<String> declared;
    private final List<Row> rows = new ArrayList<>();
    private final int header;

    /** Where the file has no header, the declared names stand in for one above its first line. */
    CsvSample(List<String> lines, String delimiter, SourceSpec spec) {
        this.delimiter = delimiter;
        declared = spec.looseDeclared();
        layoutOptions = spec.options().layout();
        boolean seeksHeader = layoutOptions.hasHeader() && spec.options().skip().isEmpty();
        if (!layoutOptions.hasHeader()) {
            rows.add(new Row(0, spec.declared(), false, false, false));
        }
        int from = 0;
        while (from < lines.size()) {
            from = split(lines, from);
        }
        int found = seeksHeader && !rows.isEmpty() ? byNames(byShape()) : 0;
        header = HeaderRows.first(
                Lists.map(rows, row -> new TableTop.Line(row.line(), row.cells())),
                found,
                layoutOptions.headerHeight());
    }

    /** Adds the rows up to the first broken one, and gives the line after that. */
    private int split(List<String> lines, int from) {
        Splitter splitter = Splitter.of(
                new StringReader(String.join("", lines.subList(from, lines.size()))), delimiter, layoutOptions);
        try {
            for (String[] cells = splitter.next(); cells != null; cells = splitter.next()) {
                add(from + (int) splitter.line() - 1, cells, false);
            }
            return lines.size();
        } catch (CsvParseException e) {
            int line = Math.min(lines.size() - 1, from + Math.max(0, (int) splitter.line() - 1));
            add(line, lines.get(line).strip().split(Pattern.quote(delimiter), CsvSplitter.MOST_CELLS), true);
            return line + 1;
        }
    }

    private void add(int line, String[] cells, boolean broken) {
        boolean spaced = delimiter.equals(",")
                && cells.length > 1
                && cells[1].startsWith(" ")
                && Stream.of(cells).skip(1).allMatch(cell -> cell.isEmpty() || cell.startsWith(" "));
        boolean partlySpaced =
                delimiter.equals(",") && !spaced && Stream.of(cells).skip(1).anyMatch(cell -> cell.startsWith(" "));
        rows.add(new Row(line, Stream.of(cells).map(Padding::strip).toList(), broken, spaced, partlySpaced));
    }

    String delimiter() {
        return delimiter;
    }

    boolean isEmpty() {
        return rows.isEmpty();
    }

    Row header() {
        return rows.get(header);
    }

    List<Row> titles() {
        return rows.subList(0, header);
    }

    /** The rows of the header, of which a short file may lack some. */
    List<Row> headerRows() {
        return rows.subList(header, Math.min(rows.size(), header + layoutOptions.headerHeight()));
    }

    List<Row> body() {
        return below(header + headerRows().size() - 1);
    }

    private List<Row> below(int row) {
        return rows.subList(row + 1, rows.size());
    }

    /** The last row that could head the rows below it, and has nothing but titles above it. */
    private int byShape() {
        for (int row = Math.min(MOST_TITLES, rows.size() - 1); row > 0; row--) {
            int candidate = row;
            if (rows.get(row).filled() > 1
                    && rows.get(row).isWords()
                    && IntStream.range(0, row).allMatch(above -> isTitle(above, candidate))
                    && agreement(row) > 0.5) {
                return row;
            }
        }
        return 0;
    }

    /** Being narrower does not make a row a title: so is a true header above rows with a stray delimiter. */
    private boolean isTitle(int above, int candidate) {
        Row title = rows.get(above);
        Row names = rows.get(candidate);
        boolean sentence = title.isSentence() && !names.spaced();
        if (title.span() >= names.span()) {
            boolean label = title.cells().get(0).endsWith(":")
                    && title.cells().stream().skip(1).noneMatch(cell -> cell.endsWith(":"))
                    && !names.cells().get(0).endsWith(":");
            return (sentence || label || (above == candidate - 1 && standsApart(title, names)))
                    && headsValues(candidate);
        }
        boolean apart = names.line() > rows.get(candidate - 1).line() + 1;
        if (title.filled() <= 1) {
            boolean couldBeOneColumn = title.width() == 1
                    && (names.spaced()
                            || (names.span() == 2 && !title.cells().get(0).contains(" ")));
            return !couldBeOneColumn || apart || headsValues(candidate);
        }
        boolean labelled = title.cells().get(0).endsWith(":") || !title.isWords();
        return sentence || labelled || (headsValues(candidate) && (apart || 2 * title.span() <= names.span()));
    }

    /** Whether a blank line separates two lines of words, and the second is not data with missing numbers. */
    private static boolean standsApart(Row title, Row names) {
        return names.line() > title.line() + 1
                && title.isWords()
                && title.cells().stream().noneMatch(cell -> cell.contains("\n") || cell.contains("\r"))
                && IntStream.range(0, names.width()).noneMatch(names::hasValueAt)
                && names.cells().stream().noneMatch(MISSING.asMatchPredicate());
    }

    /** Whether the row has a word above a column of numbers or dates. */
    private boolean headsValues(int row) {
        Row names = rows.get(row);
        List<Row> body = below(row);
        return IntStream.range(0, names.span())
                .filter(i -> !names.cells().get(i).isEmpty() && !names.hasValueAt(i))
                .anyMatch(i ->
                        2 * body.stream().filter(data -> data.hasValueAt(i)).count() > body.size());
    }

    /** Prefers a row that has more of the model's column names than the one found by shape. */
    private int byNames(int byShape) {
        int best = byShape;
        long most = matches(byShape);
        boolean dataAbove = false;
        for (int row = 0; row < rows.size() && row <= MOST_TITLES && most < declared.size(); row++) {
            Row names = rows.get(row);
            long matches = matches(row);
            // One name alone may be chance: a row of totals, or a title.
            boolean credible = matches > 1 || (names.isWords() && !dataAbove && (row == 0 || agreement(row) > 0.5));
            if (matches > most && credible) {
                best = row;
                most = matches;
            }
            dataAbove |= row > byShape && !names.isWords() && fits(names, rows.get(byShape));
        }
        return best;
    }

    private long matches(int row) {
        return rows.get(row).cells().stream()
                .map(Names::loose)
                .distinct()
                .filter(declared::contains)
                .count();
    }

    /** The share of the rows below that have this row's columns. */
    private double agreement(int row) {
        return below(row).stream()
                .mapToInt(data -> fits(data, rows.get(row)) ? 1 : 0)
                .average()
                .orElse(1);
    }

    private static boolean fits(Row data, Row names) {
        return !data.broken() && data.width() >= names.span() && data.span() <= names.width();
    }

    /** Orders readings of the same lines, the likeliest last. */
    static Comparator<CsvSample> byLikelihood() {
        return Comparator.comparing((CsvSample sample) -> sample.header().filled() > 1)
                .thenComparing(sample -> !sample.header().broken())
                .thenComparingLong(sample -> sample.matches(sample.header))
                .thenComparing(sample -> !sample.leavesDelimiters())
                .thenComparing(sample -> sample.agreement(sample.header) > 0.5)
                .thenComparing(sample -> !sample.header().isSentence()
                        && (sample.body().isEmpty() || fits(sample.body().get(0), sample.header())))
                .thenComparingInt(sample -> -sample.header().line())
                .thenComparingDouble(sample -> sample.agreement(sample.header))
                .thenComparingInt(
                        sample -> sample.body().isEmpty() ? sample.header().span() : 0);
    }

    /** Whether a name begins or ends with another delimiter, as when tabs only pad the cells. */
    private boolean leavesDelimiters() {
        return header().cells().stream().anyMatch(name -> name.matches("(?s)[,;|].*|.*[,;|]"));
    }
}
