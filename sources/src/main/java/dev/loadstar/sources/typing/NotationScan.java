package dev.loadstar.sources.typing;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table once before any cell is parsed, to detect each column's date order and decimal mark. The last row may
 * be the one that shows how to read the first.
 */
public final class NotationScan {
    /** How many rows are searched for the decimal mark of the file as a whole. */
    private static final int SAMPLE_ROWS = 1_000;

    private final RawTable table;
    private final ReadOptions options;
    private final NullSpellings nulls;
    private final Map<Integer, NumberNotation> numbers = new TreeMap<>();
    private final Map<Integer, Notation> dates = new TreeMap<>();
    private final List<NumberNotation> sampled = new ArrayList<>();

    private boolean complete;

    public NotationScan(RawTable table, ReadOptions options) {
        this.table = table;
        this.options = options;
        this.nulls = new NullSpellings(options.nulls());
    }

    /** Whether the delimiter is not a comma, so that the file may use decimal commas and 1.234 may mean 1234. */
    public static boolean mayHaveDecimalCommas(RawTable table) {
        return table.delimiter().filter(delimiter -> !delimiter.equals(",")).isPresent();
    }

    /** Whether 1.000 may mean a thousand because the column is an integer: few write those with three decimals. */
    public static boolean isAmbiguousAsInteger(RawTable table, Type type) {
        return type.equals(Type.INTEGER) && !table.delimiter().equals(Optional.of(","));
    }

    /** The fields whose first rows prove a decimal point. */
    public static Set<Integer> provenPoints(RawTable table, ReadOptions options) {
        NotationScan scan = new NotationScan(table, options);
        scan.scan(SAMPLE_ROWS);
        return IntStream.range(0, scan.sampled.size())
                .filter(scan::startsWithPoints)
                .boxed()
                .collect(Collectors.toSet());
    }

    private boolean startsWithPoints(int field) {
        if (field >= sampled.size() || !sampled.get(field).showsPoints()) {
            return false;
        }
        return !sampled.get(field).hasWeakEvidence()
                || (!isDelimitedBy(";") && sampled.stream().noneMatch(NumberNotation::showsCommas));
    }

    private boolean isDelimitedBy(String delimiter) {
        return table.delimiter().equals(Optional.of(delimiter));
    }

    /** The notation of a field of text that is read as {@code type}, complete after {@link #complete}. */
    Optional<Notation> notation(int field, Type type, Optional<Locale> locale) {
        if (type.hasDate()) {
            return Optional.of(dates.computeIfAbsent(field, unused -> new DateNotation(locale.orElse(Locale.US))));
        }
        if (!type.isNumber()) {
            return Optional.empty();
        }
        boolean whole = isAmbiguousAsInteger(table, type);
        NumberNotation notation = new NumberNotation(
                options.decimalMark(), !mayHaveDecimalCommas(table) && !whole, new FileContext(field, whole));
        return Optional.of(numbers.computeIfAbsent(field, unused -> notation));
    }

    /** Any other column can make 1.234 ambiguous, but only a declared number settles it: 1.1 may be a section. */
    private final class FileContext implements NumberNotation.Context {
        private final int field;
        private final boolean whole;

        FileContext(int field, boolean whole) {
            this.field = field;
            this.whole = whole;
        }

        @Override
        public boolean pointsMayGroup() {
            if (!whole && (!mayHaveDecimalCommas(table) || startsWithPoints(field))) {
                return false;
            }
            return sampled.stream().anyMatch(NumberNotation::showsCommas)
                    || another(NumberNotation::showsCommas)
                    || ((whole || isDelimitedBy(";")) && !another(NumberNotation::showsPoints));
        }

        @Override
        public boolean supports(char mark) {
            if (mark == '.') {
                return isDelimitedBy(",") || another(NumberNotation::showsPoints);
            }
            // A file of one column shows no delimiter.
            return (isDelimitedBy(";") && table.fields().size() > 1) || another(NumberNotation::showsCommas);
        }

        private boolean another(Predicate<NumberNotation> shows) {
            return numbers.entrySet().stream()
                    .anyMatch(other -> other.getKey() != field && shows.test(other.getValue()));
        }
    }

    /** Reads the table, once, if any column needs it. */
    void complete() {
        if (!complete
                && (dates.keySet().stream().anyMatch(field -> table.mayNeedNotation(field, Type.TIMESTAMP))
                        || numbers.keySet().stream().anyMatch(field -> table.mayNeedNotation(field, Type.DOUBLE)))) {
            scan(Long.MAX_VALUE);
        }
        complete = true;
    }

    /** Fails if a column allows two readings. */
    void requireUnambiguous(String file) {
        complete();
        List<String> ambiguities = new ArrayList<>();
        for (Map.Entry<Integer, ? extends Notation> notation : notations()) {
            String column = Values.show(table.fields().get(notation.getKey()).name());
            notation.getValue()
                    .ambiguity()
                    .ifPresent(text -> ambiguities.add(file + ", column " + column + ": " + text));
        }
        if (!ambiguities.isEmpty()) {
            throw Fault.DATA.failure(String.join("\n", ambiguities));
        }
    }

    private List<Map.Entry<Integer, ? extends Notation>> notations() {
        List<Map.Entry<Integer, ? extends Notation>> notations = new ArrayList<>(dates.entrySet());
        notations.addAll(numbers.entrySet());
        return notations;
    }

    private void scan(long mostRows) {
        int width = table.fields().size();
        while (mayHaveDecimalCommas(table) && sampled.size() < width) {
            sampled.add(new NumberNotation(Optional.empty(), false, new FileContext(sampled.size(), false)));
        }
        List<Map.Entry<Integer, ? extends Notation>> notations = notations();
        try (Records records =
                table.records(notations.stream().map(Map.Entry::getKey).collect(Collectors.toSet()))) {
            @Nullable String[] cells;
            for (long row = 0; row < mostRows && (cells = records.next()) != null; row++) {
                if (cells.length != width || records.problem() != null) {
                    continue;
                }
                for (Map.Entry<Integer, ? extends Notation> notation : notations) {
                    Type family = notation.getValue() instanceof DateNotation ? Type.TIMESTAMP : Type.DOUBLE;
                    if (records.value(notation.getKey(), family) == null) {
                        observe(cells[notation.getKey()], notation.getValue());
                    }
                }
                for (int field = 0; row < SAMPLE_ROWS && field < sampled.size(); field++) {
                    observe(cells[field], sampled.get(field));
                }
            }
        }
    }

    private void observe(@Nullable String cell, Notation notation) {
        if (cell != null && !nulls.has(cell)) {
            notation.observe(Padding.strip(cell));
        }
    }
}
