package dev.loadstar.sources.typing;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.sources.format.Padding;
import dev.loadstar.sources.format.RawTable;
import dev.loadstar.sources.format.Records;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.type.Type;
import dev.loadstar.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A pass over a table's text before any of it is judged, since the last row may show how to read the first. */
final class Survey {
    /** How many rows are searched for the decimal mark of the file as a whole. */
    private static final int SAMPLE_ROWS = 1_000;

    private final RawTable table;
    private final ReadOptions options;
    private final Nulls nulls;
    private final Map<Integer, NumberNotation> numbers = new TreeMap<>();
    private final Map<Integer, Notation> dates = new TreeMap<>();
    private final List<NumberNotation> sampled = new ArrayList<>();

    Survey(RawTable table, ReadOptions options) {
        this.table = table;
        this.options = options;
        this.nulls = new Nulls(options.nulls());
    }

    /** Whether the delimiter leaves room for decimal commas, so that 1.234 is not a plain number beyond doubt. */
    static boolean suitsDecimalCommas(RawTable table) {
        return table.delimiter().filter(delimiter -> !delimiter.equals(",")).isPresent();
    }

    /** The fields whose first rows prove a decimal point. */
    static Set<Integer> provenPoints(RawTable table, ReadOptions options) {
        Survey survey = new Survey(table, options);
        survey.pass(SAMPLE_ROWS);
        return IntStream.range(0, survey.sampled.size())
                .filter(field -> survey.sampled.get(field).showsPoints())
                .boxed()
                .collect(Collectors.toSet());
    }

    /** The notation of a field of text that is read as {@code type}, complete after {@link #run}. */
    Optional<Notation> notation(int field, Type type) {
        if (type.hasDate()) {
            return Optional.of(dates.computeIfAbsent(field, unused -> new DateNotation()));
        }
        if (!type.isNumber()) {
            return Optional.empty();
        }
        NumberNotation notation =
                new NumberNotation(options.decimalMark(), !suitsDecimalCommas(table), this::pointsMayGroup);
        return Optional.of(
                options.decimalMark().isPresent() ? notation : numbers.computeIfAbsent(field, unused -> notation));
    }

    /** Semicolons are a sign of decimal commas, unless another column shows points. */
    private boolean pointsMayGroup() {
        List<NumberNotation> all = new ArrayList<>(sampled);
        all.addAll(numbers.values());
        return suitsDecimalCommas(table)
                && (all.stream().anyMatch(NumberNotation::showsCommas)
                        || (table.delimiter().equals(Optional.of(";"))
                                && all.stream().noneMatch(NumberNotation::showsPoints)));
    }

    /** Reads the table if any column needs it, and fails if one allows two readings. */
    void run(String file) {
        if (learners().isEmpty()) {
            return;
        }
        pass(Long.MAX_VALUE);
        List<String> questions = new ArrayList<>();
        for (Map.Entry<Integer, ? extends Notation> learner : learners()) {
            String column = Values.show(table.fields().get(learner.getKey()).name());
            learner.getValue().question().ifPresent(text -> questions.add(file + ", column " + column + ": " + text));
        }
        if (!questions.isEmpty()) {
            throw new LoadstarException(Fault.DATA, String.join("\n", questions));
        }
    }

    private List<Map.Entry<Integer, ? extends Notation>> learners() {
        List<Map.Entry<Integer, ? extends Notation>> learners = new ArrayList<>(dates.entrySet());
        learners.addAll(numbers.entrySet());
        return learners;
    }

    private void pass(long mostRows) {
        int width = table.fields().size();
        while (suitsDecimalCommas(table) && sampled.size() < width) {
            sampled.add(new NumberNotation(Optional.empty(), false, () -> false));
        }
        List<Map.Entry<Integer, ? extends Notation>> learners = learners();
        try (Records records =
                table.records(learners.stream().map(Map.Entry::getKey).collect(Collectors.toSet()))) {
            @Nullable String[] cells;
            for (long row = 0; row < mostRows && (cells = records.next()) != null; row++) {
                if (cells.length != width || records.flaw() != null) {
                    continue;
                }
                for (Map.Entry<Integer, ? extends Notation> learner : learners) {
                    Type family = learner.getValue() instanceof DateNotation ? Type.TIMESTAMP : Type.DOUBLE;
                    if (records.value(learner.getKey(), family) == null) {
                        show(cells[learner.getKey()], learner.getValue());
                    }
                }
                for (int field = 0; row < SAMPLE_ROWS && field < sampled.size(); field++) {
                    show(cells[field], sampled.get(field));
                }
            }
        }
    }

    private void show(@Nullable String cell, Notation notation) {
        if (cell != null && !nulls.has(cell)) {
            notation.observe(Padding.strip(cell));
        }
    }
}
