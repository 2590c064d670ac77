package dev.loadstar.sources.csv;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.layout.LayoutException;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.layout.LineOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Looks in a file's first lines for comments, escapes, delimiters and aligned columns of which the model says nothing.
 *
 * @param skipped the lines of the file above these
 */
record LineSigns(List<String> lines, CsvSample sample, int skipped) {
    /** A quote after a backslash that neither ends a cell nor is doubled. */
    private static final String ESCAPE = "\\\\\"(?![\"%1$s\\s]|$)";

    /** The usual ones are among them, since a .tsv file is split at tabs only. */
    private static final List<String> OTHER_DELIMITERS = List.of(";", "|", ",", "~", "^", "¦");

    /** Fails for what is plain, and gives a warning for what may be. */
    List<String> check(DataFile file, SourceSpec spec) {
        LineOptions options = spec.options().layout().lines();

        List<String> warnings = new ArrayList<>();
        if (options.comment().isEmpty()) {
            checkComments(file, spec).ifPresent(warnings::add);
        }
        if (options.widths().isEmpty() && spec.options().delimiter().isEmpty()) {
            checkAlignment(file, spec);
        }
        if (options.widths().isEmpty() && options.escape().isEmpty()) {
            Pattern escape = Pattern.compile(ESCAPE.formatted(Pattern.quote(sample.delimiter())));
            IntStream.range(0, lines.size())
                    .filter(line -> escape.matcher(lines.get(line)).find())
                    .findFirst()
                    .ifPresent(
                            line -> warnings.add(
                                    file.name() + ": line " + (skipped + line + 1)
                                            + " has a backslash before a quote, and both are kept. If it is an escape, give its source `escape: '\\'`; `escape: none` says that it is not."));
        }
        return warnings;
    }

    /** Whether a line with this first cell reads like a comment, and not like a number such as #1001. */
    static boolean isRemark(String cell) {
        return cell.matches("(?s)#(?:[# ].*|\\D.* .*)?");
    }

    private boolean isMarked(CsvSample.Row row) {
        return row.line() < lines.size() && lines.get(row.line()).startsWith("#");
    }

    /** Whether lines of {@code #} are few among the rows, so that it does not begin a number such as #1001. */
    boolean mayHaveComments() {
        long numbers = sample.body().stream()
                .filter(row -> isMarked(row)
                        && !isRemark(row.cells().get(0))
                        && row.width() == sample.header().width())
                .count();
        return 4 * numbers <= sample.body().size();
    }

    private Optional<String> checkComments(DataFile file, SourceSpec spec) {
        CsvSample.Row header = sample.header();
        List<CsvSample.Row> rows = Lists.filter(sample.body(), row -> !isMarked(row));
        if (rows.isEmpty() || !mayHaveComments()) {
            return Optional.empty();
        }
        // A header may begin with the mark, but then a row of data follows it.
        CsvSample.Row next = rows.get(0);
        boolean aboveHeader = spec.options().layout().hasHeader()
                && isMarked(header)
                && next.isWords()
                && (next.width() != header.width() || !rows.stream().allMatch(CsvSample.Row::isWords));
        Optional<CsvSample.Row> comment = aboveHeader
                ? Optional.of(header)
                : sample.body().stream()
                        .filter(this::isMarked)
                        .filter(row -> !row.cells().get(0).matches("#(?:N/A|[A-Z/0]+[!?])"))
                        .findFirst();
        return comment.map(row -> {
            String finding =
                    file.name() + ": line " + (skipped + row.line() + 1) + " begins with #, as a comment does.";
            String advice = "If it is one, give source '" + spec.name()
                    + "' `comment: '#'`; `comment: none` says that it is not.";
            boolean outOfPlace = (row.isWords() && row.span() < header.span())
                    || rows.stream().allMatch(other -> other.hasValueAt(0));
            boolean plain = aboveHeader
                    || row.width() != header.width()
                    || (isRemark(row.cells().get(0)) && outOfPlace);
            if (plain
                    && spec.options().layout().headerRows().isEmpty()
                    && (aboveHeader || !spec.rejectsBadValues())
                    && spec.options().layout().skipFooter().isEmpty()) {
                throw new LayoutException(
                        Fault.DATA,
                        finding,
                        advice,
                        spec.options().with(spec.options().layout().lines().withComment('#')),
                        header.width());
            }
            return finding + " " + advice;
        });
    }

    /** Fails if every line has the same number of some character that was not tried as the delimiter. */
    private void checkDelimiters(DataFile file, SourceSpec spec) {
        if (sample.header().width() > 1 || sample.body().isEmpty()) {
            return;
        }
        for (String delimiter : OTHER_DELIMITERS) {
            if (lines.get(sample.header().line()).contains(delimiter)
                    && !CsvLayout.marks(spec.options().layout()).containsValue(delimiter.charAt(0))) {
                CsvSample other = new CsvSample(lines, delimiter, spec);
                int width = other.isEmpty() ? 0 : other.header().width();
                if (width > 1 && other.body().stream().allMatch(row -> row.width() == width && !row.broken())) {
                    throw new LayoutException(
                            Fault.DATA,
                            file.name() + " is read as one column, but " + Values.show(delimiter)
                                    + " splits each line into " + width + ".",
                            "Give source '" + spec.name() + "' `delimiter: \"" + delimiter
                                    + "\"`. If each line is one cell, `delimiter: tab` says so.",
                            spec.options().withDelimiter(delimiter),
                            width);
                }
            }
        }
    }

    private void checkAlignment(DataFile file, SourceSpec spec) {
        boolean named = !spec.options().layout().hasHeader()
                ? spec.declared().size() == 1
                : spec.looseDeclared()
                        .contains(Names.loose(sample.header().cells().get(0)));
        boolean split =
                2 * sample.body().stream().filter(row -> row.width() > 1).count()
                        > sample.body().size();
        if (named || (split && sample.header().width() > 1)) {
            return;
        }
        checkDelimiters(file, spec);
        AlignedColumns.find(file, spec.options(), lines, skipped).ifPresent(found -> {
            ReadOptions remedy =
                    spec.options().with(spec.options().layout().lines().withWidths(found.widths()));
            boolean skips = found.titles() > 0;
            throw new LayoutException(
                    Fault.DATA,
                    file.name() + " has no delimiter, and its columns are aligned with spaces.",
                    "Give source '" + spec.name() + "' `widths: " + found.widths() + "`"
                            + (skips ? " and `skip: " + (skipped + found.titles()) + "`" : "")
                            + ". If each line is one cell, `delimiter: \",\"` says so.",
                    skips ? remedy.withSkip(skipped + found.titles()) : remedy,
                    found.widths().size());
        });
    }
}
