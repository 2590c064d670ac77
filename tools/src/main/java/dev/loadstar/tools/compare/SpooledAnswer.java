package dev.loadstar.tools.compare;

import dev.loadstar.compare.Comparison;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.query.RowSink;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An answer kept in a file, a line a row, so that two of any size can be walked side by side. */
record SpooledAnswer(Path file, String backend, List<String> columns, long size) {
    /** A cell starts with its kind. Engines differ on whether a boolean is a number, so here it is one. */
    private static final char WHOLE = 'i';

    private static final char FRACTIONAL = 'n';
    private static final char TEXT = 't';
    private static final String NULL = "-";
    private static final double TOLERANCE = 1e-9;
    private static final int MOST = 10;

    /** How far a column's numbers may be apart. */
    interface Tolerance {
        /** Empty if they must be equal; otherwise the least magnitude of which the tolerance is taken. */
        OptionalDouble of(int column);

        Tolerance NONE = column -> OptionalDouble.empty();
    }

    static SpooledAnswer write(Path folder, String backend, Consumer<RowSink> query) {
        try {
            Path file = Files.createTempFile(folder, "answer", ".jsonl");
            List<String> columns = new ArrayList<>();
            long[] rows = new long[1];
            try (BufferedWriter out = Files.newBufferedWriter(file)) {
                query.accept(new RowSink() {
                    @Override
                    public void columns(List<String> names) {
                        columns.addAll(names);
                    }

                    @Override
                    public void row(List<@Nullable Object> values) {
                        List<String> cells = Lists.map(values, SpooledAnswer::cell);
                        try {
                            out.write(Json.write(Json.object("cells", cells)) + "\n");
                        } catch (IOException e) {
                            throw unusable(folder, e);
                        }
                        rows[0]++;
                    }
                });
            }
            return new SpooledAnswer(file, backend, columns, rows[0]);
        } catch (IOException e) {
            throw unusable(folder, e);
        }
    }

    /** The first rows that differ from those in the same places of another; none if all agree. */
    List<Comparison.Difference> differencesFrom(SpooledAnswer other, String subject, Tolerance tolerance) {
        List<Comparison.Difference> differences = new ArrayList<>();
        try (BufferedReader ours = Files.newBufferedReader(file);
                BufferedReader theirs = Files.newBufferedReader(other.file)) {
            for (long place = 1; place <= Math.max(size, other.size) && differences.size() < MOST; place++) {
                List<String> one = cells(ours.readLine());
                List<String> two = cells(theirs.readLine());
                Optional<String> remark = one.size() != two.size()
                        ? Optional.of("")
                        : IntStream.range(0, one.size())
                                .filter(i -> !agree(one.get(i), two.get(i), i, tolerance))
                                .mapToObj(i -> RowDifferences.remark(columns.get(i)))
                                .findFirst();
                if (remark.isPresent()) {
                    String ending = " (row " + place + ")" + remark.get();
                    difference(subject, ending, one, other).ifPresent(differences::add);
                    other.difference(subject, ending, two, this).ifPresent(differences::add);
                }
            }
        } catch (IOException e) {
            throw unusable(file, e);
        }
        return differences;
    }

    private static boolean agree(String one, String other, int column, Tolerance tolerance) {
        if (one.equals(other) || !isNumber(one) || !isNumber(other)) {
            return one.equals(other);
        }
        BigDecimal first = new BigDecimal(one.substring(1));
        BigDecimal second = new BigDecimal(other.substring(1));
        double gap = first.subtract(second).abs().doubleValue();
        double size = first.abs().max(second.abs()).doubleValue();
        return first.compareTo(second) == 0
                || ((one.charAt(0) == FRACTIONAL || other.charAt(0) == FRACTIONAL)
                        && tolerance.of(column).stream().anyMatch(least -> gap <= TOLERANCE * Math.max(least, size)));
    }

    private static boolean isNumber(String cell) {
        return cell.charAt(0) == WHOLE || cell.charAt(0) == FRACTIONAL;
    }

    private Optional<Comparison.Difference> difference(
            String subject, String ending, List<String> cells, SpooledAnswer other) {
        String row = IntStream.range(0, cells.size())
                .mapToObj(i -> columns.get(i) + "=" + shown(cells.get(i)))
                .collect(Collectors.joining(", ", "", ending));
        return cells.isEmpty()
                ? Optional.empty()
                : Optional.of(new Comparison.Difference(subject, backend, other.backend, row));
    }

    private static String shown(String cell) {
        return isNumber(cell) ? cell.substring(1) : Values.show(cell.equals(NULL) ? null : cell.substring(1));
    }

    private static String cell(@Nullable Object value) {
        if (value == null) {
            return NULL;
        }
        if (value instanceof Boolean truth) {
            return WHOLE + (truth ? "1" : "0");
        }
        boolean fractional = value instanceof BigDecimal || (value instanceof Double number && Double.isFinite(number));
        return (value instanceof Long ? WHOLE : fractional ? FRACTIONAL : TEXT) + Values.format(value);
    }

    private static List<String> cells(@Nullable String line) {
        return line != null && Json.readObject(line).get("cells") instanceof List<?> cells
                ? Lists.map(cells, String::valueOf)
                : List.of();
    }

    private static LoadstarException unusable(Path place, IOException cause) {
        return Fault.ENVIRONMENT.failure("Cannot keep an answer in " + place + ": " + cause, cause);
    }
}
