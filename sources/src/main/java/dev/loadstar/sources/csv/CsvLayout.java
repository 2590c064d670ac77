package dev.loadstar.sources.csv;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.layout.StrayQuotes;
import dev.loadstar.sources.layout.TableTop;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.layout.LineOptions;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Where the table is in a text file, as its first lines and the model say.
 *
 * <p>DuckDB's sniff_csv is no substitute. With its defaults it failed or chose another delimiter for 15 of the 55 files
 * of LayoutTest, and for 6 of 77 public sample files. Starting DuckDB would also add 0.9 s of CPU to builds that do not
 * use it.
 *
 * @param skipped the lines above the header
 * @param rowWidth the cells of a row, which differ from the header's where only one of them has a trailing delimiter
 * @param simpleTitles whether the lines down to the header are so simple that every parser skips them alike
 * @param spaced whether a space follows each delimiter
 * @param mayHaveComments whether a first cell that begins with {@code #} is unusual in this file
 */
record CsvLayout(
        Charset charset,
        String delimiter,
        int skipped,
        int rowWidth,
        boolean simpleTitles,
        boolean spaced,
        TableTop top,
        List<String> warnings,
        boolean mayHaveComments) {
    /** In a tie the later one wins, since it is less likely to be in every line by chance. */
    private static final List<String> DELIMITERS = List.of(",", "|", ";", "\t");

    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=([^\"\r\n])\"?[,;\t ]*\\R?");
    private static final Pattern DECIMAL_COMMA = Pattern.compile("[^,]*+\\R?|\\h*[-+]?[\\d.\\h]+,\\d+\\h*\\R?");
    private static final int SAMPLE_LINES = 100;
    private static final int SAMPLE_LENGTH = 1 << 20;

    /** Reads the first lines of the text. */
    static CsvLayout of(DataFile file, SourceSpec spec, CsvText text) {
        ReadOptions options = spec.options();
        Optional<String> given = options.delimiter();
        Set<String> titleEndings = new HashSet<>();
        int skipped = 0;
        String line = text.line(CsvSplitter.LONGEST_ROW);
        for (; !line.isEmpty(); line = text.line(CsvSplitter.LONGEST_ROW)) {
            Matcher separator = SEPARATOR_LINE.matcher(line);
            if (separator.matches()) {
                given = given.or(() -> Optional.of(separator.group(1)));
            } else if (skipped >= options.skip().orElse(0)
                    && !options.layout().lines().isComment(line)) {
                break;
            }
            titleEndings.add(ending(line));
            skipped++;
        }
        List<String> lines = new ArrayList<>();
        for (int room = SAMPLE_LENGTH; !line.isEmpty() && lines.size() < SAMPLE_LINES; line = text.line(room)) {
            lines.add(line.substring(0, Math.min(room, line.length())));
            room -= line.length();
        }
        if (!options.layout().lines().widths().isEmpty()) {
            given = Optional.of(" ");
        } else if (file.format() == FileFormat.TSV) {
            given = given.or(() -> Optional.of("\t"));
        }
        for (Map.Entry<String, Character> mark : marks(options.layout()).entrySet()) {
            if (given.equals(Optional.of(mark.getValue().toString()))) {
                throw Fault.MODEL.failure("The `" + mark.getKey() + "` of source '" + spec.name()
                        + "' is the delimiter of " + file.name() + ". Give another.");
            }
        }
        CsvSample sample = sample(lines, given, spec);
        if (sample.isEmpty()) {
            return new CsvLayout(
                    text.charset(),
                    sample.delimiter(),
                    skipped,
                    0,
                    false,
                    false,
                    new TableTop(List.of(), List.of(new TableTop.Line(1, List.of())), List.of(), 0),
                    List.of(),
                    true);
        }
        CsvSample.Row header = sample.header();
        lines.subList(0, header.line()).forEach(title -> titleEndings.add(ending(title)));
        boolean simpleTitles = titleEndings.isEmpty()
                || (!lines.isEmpty()
                        && titleEndings.equals(
                                Set.of(ending(lines.get(header.line()).replace("\"", "")))));
        boolean cutOff = lines.stream().mapToInt(String::length).sum() >= SAMPLE_LENGTH;
        List<CsvSample.Row> body = wholeRows(sample.body(), cutOff);
        if (!cutOff
                && lines.size() < SAMPLE_LINES
                && body.size() == sample.body().size()) {
            body = body.subList(0, Math.max(0, body.size() - options.layout().footerRows()));
        }
        int above = skipped;
        Function<CsvSample.Row, TableTop.Line> numbered = row -> new TableTop.Line(above + row.line() + 1, row.cells());
        TableTop top = new TableTop(
                Lists.map(sample.titles(), numbered),
                Lists.map(sample.headerRows(), numbered),
                Lists.map(sample.body(), CsvSample.Row::cells),
                0);
        LineSigns signs = new LineSigns(lines, sample, skipped);
        boolean spaced = !lines.isEmpty() && lines.get(header.line()).contains(sample.delimiter() + " ");
        return new CsvLayout(
                text.charset(),
                sample.delimiter(),
                skipped + header.line(),
                rowWidth(new CsvSample.Row(header.line(), top.header().cells(), header.broken(), false, false), body),
                simpleTitles,
                spaced,
                top,
                signs.check(file, spec),
                signs.mayHaveComments());
    }

    /** The characters that cannot be the delimiter, by their options. */
    static Map<String, Character> marks(LayoutOptions options) {
        return Map.of(
                "quote",
                options.quoteMark(),
                "escape",
                options.lines().escape().orElse(LineOptions.NO_MARK),
                "comment",
                options.lines().comment().orElse(LineOptions.NO_MARK));
    }

    /** The check for stray quotes, which giving {@code quote} in the model turns off. */
    Optional<StrayQuotes> strayQuotes(LayoutOptions layoutOptions) {
        return Optional.of(new StrayQuotes(delimiter, rowWidth, spaced))
                .filter(any -> layoutOptions.quote().isEmpty());
    }

    /** The line's terminator, or a quote if it holds one, which makes skipping it by counting unsafe. */
    private static String ending(String line) {
        return line.contains("\"") ? "\"" : line.replaceFirst("[^\r\n]*+", "");
    }

    private static CsvSample sample(List<String> lines, Optional<String> given, SourceSpec spec) {
        Function<String, CsvSample> split = delimiter -> new CsvSample(lines, delimiter, spec);
        if (given.isPresent()) {
            return split.apply(given.get());
        }
        CsvSample best = split.apply(",");
        for (String delimiter : DELIMITERS.subList(1, DELIMITERS.size())) {
            if (!best.isEmpty()
                    && !marks(spec.options().layout()).containsValue(delimiter.charAt(0))
                    && lines.stream().anyMatch(line -> line.contains(delimiter))) {
                CsvSample other = split.apply(delimiter);
                if (!other.isEmpty()
                        && other.header().width() > 1
                        && CsvSample.byLikelihood().compare(other, best) >= 0) {
                    best = other;
                }
            }
        }
        // One column shows no delimiter, but decimal commas without quotes show that it is not the comma.
        boolean decimalCommas = !best.isEmpty()
                && best.header().width() == 1
                && best.body().stream().anyMatch(row -> row.width() > 1)
                && lines.stream().allMatch(line -> DECIMAL_COMMA.matcher(line).matches());
        return decimalCommas ? split.apply(";") : best;
    }

    /** Leaves out a record that the end of the sample may have cut, since its inner lines would look like rows. */
    private static List<CsvSample.Row> wholeRows(List<CsvSample.Row> body, boolean cutOff) {
        List<CsvSample.Row> rows = body.stream().takeWhile(row -> !row.broken()).toList();
        return cutOff && !rows.isEmpty() && rows.size() == body.size() ? rows.subList(0, rows.size() - 1) : rows;
    }

    /** The cells of a row. It differs from the header only if most rows do: a few may hold a stray delimiter. */
    private static int rowWidth(CsvSample.Row header, List<CsvSample.Row> body) {
        if (body.size() == 1
                && body.get(0).width() > header.width()
                && body.get(0).partlySpaced()) {
            return header.width();
        }
        Map<Integer, List<CsvSample.Row>> byWidth =
                body.stream().collect(Collectors.groupingBy(CsvSample.Row::width, TreeMap::new, Collectors.toList()));
        List<CsvSample.Row> asHeader = byWidth.getOrDefault(header.width(), List.of());
        boolean fillsNameless = asHeader.stream().anyMatch(row -> row.span() > header.span());
        if (fillsNameless && 2 * asHeader.size() > body.size()) {
            return header.width();
        }
        int width = fillsNameless ? header.span() : header.width();
        long most = fillsNameless ? 0 : asHeader.size();
        for (Map.Entry<Integer, List<CsvSample.Row>> group : byWidth.entrySet()) {
            int candidate = group.getKey();
            int rows = group.getValue().size();
            long named = group.getValue().stream()
                    .filter(row -> row.span() <= header.span())
                    .count();
            boolean isNorm = candidate > header.width()
                    ? 2
                                    * group.getValue().stream()
                                            .filter(row -> row.span() <= header.width())
                                            .count()
                            > body.size()
                    : candidate >= header.span() && (named == rows || 2 * rows > body.size());
            if (isNorm && rows > most) {
                width = candidate;
                most = rows;
            }
        }
        return width;
    }
}
