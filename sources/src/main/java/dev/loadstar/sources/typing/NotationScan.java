package dev.loadstar.sources.typing;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A pass over a table's text before any of it is judged, since the last row may show how to read the first. */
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

    /** Whether the delimiter leaves room for decimal commas, so that 1.234 is not a plain number beyond doubt. */
    public static boolean mayHaveDecimalCommas(RawTable table) {
        return table.delimiter().filter(delimiter -> !delimiter.equals(",")).isPresent();
    }

    /** Whether 1.000 is in doubt for its type alone: few write a whole number with three decimals. */
    public static boolean isAmbiguousAsInteger(RawTable table, Type type) {
        return type.equals(Type.INTEGER) && !table.delimiter().equals(Optional.of(","));
    }

    /** The fields whose first rows prove a decimal point. */
    public static Set<Integer> provenPoints(RawTable table, ReadOptions options) {
        NotationScan survey = new NotationScan(table, options);
        survey.scan(SAMPLE_ROWS);
        return IntStream.range(0, survey.sampled.size())
                .filter(survey::startsWithPoints)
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

    /** The notation of a field of text that is read as {@code type}, complete after {@link #run}. */
    Optional<Notation> notation(int field, Type type) {
        if (type.hasDate()) {
            return Optional.of(dates.computeIfAbsent(field, unused -> new DateNotation()));
        }
        if (!type.isNumber()) {
            return Optional.empty();
        }
        boolean whole = isAmbiguousAsInteger(table, type);
        NumberNotation notation = new NumberNotation(
                options.decimalMark(), !mayHaveDecimalCommas(table) && !whole, new FileContext(field, whole));
        return Optional.of(
                options.decimalMark().isPresent() ? notation : numbers.computeIfAbsent(field, unused -> notation));
    }

    /** Any column can raise a doubt, but only one declared as a number can settle it: 1.1 may be a section. */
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
        if (!complete && !notations().isEmpty()) {
            scan(Long.MAX_VALUE);
        }
        complete = true;
    }

    /** Fails if a column allows two readings. */
    void requireUnambiguous(String file) {
        complete();
        List<String> questions = new ArrayList<>();
        for (Map.Entry<Integer, ? extends Notation> learner : notations()) {
            String column = Values.show(table.fields().get(learner.getKey()).name());
            learner.getValue().ambiguity().ifPresent(text -> questions.add(file + ", column " + column + ": " + text));
        }
        if (!questions.isEmpty()) {
            throw new LoadstarException(Fault.DATA, String.join("\n", questions));
        }
    }

    private List<Map.Entry<Integer, ? extends Notation>> notations() {
        List<Map.Entry<Integer, ? extends Notation>> learners = new ArrayList<>(dates.entrySet());
        learners.addAll(numbers.entrySet());
        return learners;
    }

    private void scan(long mostRows) {
        int width = table.fields().size();
        while (mayHaveDecimalCommas(table) && sampled.size() < width) {
            sampled.add(new NumberNotation(Optional.empty(), false, new FileContext(sampled.size(), false)));
        }
        List<Map.Entry<Integer, ? extends Notation>> learners = notations();
        try (Records records =
                table.records(learners.stream().map(Map.Entry::getKey).collect(Collectors.toSet()))) {
            @Nullable String[] cells;
            for (long row = 0; row < mostRows && (cells = records.next()) != null; row++) {
                if (cells.length != width || records.problem() != null) {
                    continue;
                }
                for (Map.Entry<Integer, ? extends Notation> learner : learners) {
                    Type family = learner.getValue() instanceof DateNotation ? Type.TIMESTAMP : Type.DOUBLE;
                    if (records.value(learner.getKey(), family) == null) {
                        observe(cells[learner.getKey()], learner.getValue());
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
