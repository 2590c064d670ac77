package dev.loadstar.sources.csv;

import dev.loadstar.sources.file.DataFile;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.layout.LineOptions;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the widths of columns that spaces align, from the positions that are blank in every line. */
final class AlignedColumns {
    private static final int MOST_TITLES = 10;
    private static final int LONGEST_LINE = 1 << 14;
    private static final int LONGEST_NAME = 60;
    private static final Pattern GAP = Pattern.compile("\\S {2,}\\S");

    /** The widths, and how many of the sampled lines are above the table. */
    record Found(List<Integer> widths, int titles) {}

    private final LineOptions options;
    private final BitSet header = new BitSet();
    private final BitSet headerLetters = new BitSet();
    private final BitSet body = new BitSet();

    private AlignedColumns(LineOptions options) {
        this.options = options;
    }

    /** Reads the whole file only if its first {@code lines} are aligned, since a later value may be longer. */
    static Optional<Found> find(DataFile file, ReadOptions options, List<String> lines, int skipped) {
        LineOptions marks = options.layout().lines();
        int titles = 0;
        int most = 1;
        for (int first = 0; first < Math.min(MOST_TITLES, lines.size() - 1); first++) {
            List<String> table = lines.subList(first, lines.size());
            AlignedColumns columns = new AlignedColumns(marks);
            table.forEach(columns::add);
            int count = columns.widths().size();
            if (count > most
                    && 2 * table.stream().filter(GAP.asPredicate()).count()
                            >= table.stream().filter(line -> !line.isBlank()).count()) {
                most = count;
                titles = first;
            }
            if (most > 1 && GAP.matcher(lines.get(first)).find()) {
                break;
            }
        }
        if (most == 1) {
            return Optional.empty();
        }
        AlignedColumns columns = new AlignedColumns(marks);
        try (CsvText text = CsvText.open(file, options)) {
            long number = 0;
            for (String line = text.line(LONGEST_LINE); !line.isEmpty(); line = text.line(LONGEST_LINE)) {
                if (number++ >= skipped + titles) {
                    columns.add(line);
                }
            }
        }
        return Optional.of(new Found(columns.widths(), titles))
                .filter(found -> found.widths().size() > 1);
    }

    private void add(String line) {
        if (options.isComment(line)
                || (line.matches("[-=_\\s]*") && !line.strip().contains(" "))) {
            return;
        }
        BitSet filled = header.isEmpty() ? header : body;
        int[] letters = line.codePoints().limit(LONGEST_LINE).toArray();
        IntStream.range(0, letters.length).filter(at -> letters[at] > ' ').forEach(filled::set);
        if (body.isEmpty()) {
            IntStream.range(0, letters.length)
                    .filter(at -> Character.isLetterOrDigit(letters[at]) || letters[at] == '#')
                    .forEach(headerLetters::set);
        }
    }

    /** A column begins after a gap, with a name and values of its own: else the gap is a space in a name or a value. */
    private List<Integer> widths() {
        BitSet filled = (BitSet) header.clone();
        filled.or(body);
        List<Integer> widths = new ArrayList<>();
        int column = 0;
        for (int start = filled.nextSetBit(0); start >= 0; start = filled.nextSetBit(filled.nextClearBit(start))) {
            int end = filled.nextClearBit(start);
            boolean wideGap = start - filled.previousSetBit(start - 1) > 2;
            if (!header.get(column, start).isEmpty()
                    && !header.get(start, end).isEmpty()
                    && (wideGap
                            || (!body.get(column, start).isEmpty()
                                    && !body.get(start, end).isEmpty()))) {
                widths.add(start - column);
                column = start;
            }
        }
        widths.add(filled.length() - column);
        return body.isEmpty() || isProse(widths) ? List.of() : widths;
    }

    /** Indented prose has gaps too, but its first line has a bullet or a sentence in place of a name. */
    private boolean isProse(List<Integer> widths) {
        int start = 0;
        for (int width : widths) {
            int letters = headerLetters.get(start, start + width).cardinality();
            if (letters == 0 || letters > LONGEST_NAME) {
                return true;
            }
            start += width;
        }
        return false;
    }
}
