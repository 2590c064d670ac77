package dev.loadstar.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.value.Values;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random expressions over awkward rows, with what the reference evaluator makes of them, failures included. */
final class RandomExpressions {
    private static final long SEED = Long.getLong("expressions.seed", 1);

    private final List<List<Object>> rows;
    private final Map<String, Expression> expressions = new LinkedHashMap<>();

    static RandomExpressions ofAllKinds(int count) {
        Generator generator = new Generator(SEED);
        return new RandomExpressions(
                count, generator::row, generator::expression, "a decimal has at most 38|is not a date");
    }

    static RandomExpressions ofPatterns(int count) {
        PatternGenerator generator = new PatternGenerator(SEED);
        return new RandomExpressions(count, generator::row, generator::expression, PatternGenerator.REFUSALS);
    }

    private RandomExpressions(int count, Supplier<List<Object>> row, Supplier<String> expression, String refusals) {
        rows = Stream.generate(row).limit(80).toList();
        while (expressions.size() < count) {
            String text = expression.get();
            try {
                expressions.put(text, Meanings.type(text, Generator.COLUMNS));
            } catch (ExpressionMistake mistake) {
                assertThat(mistake).as(text).hasMessageMatching(".*(" + refusals + ").*");
            }
        }
    }

    List<Trial> trials(boolean holdsLongDecimals) {
        return expressions.keySet().stream()
                .map(text -> trial(text, holdsLongDecimals))
                .toList();
    }

    /** Each expression that the engine computes in another way, with the first row that shows it. */
    List<String> differences(ExpressionEngine engine) throws SQLException {
        engine.load(Generator.COLUMNS, rows);
        List<Trial> trials = trials(engine.holdsLongDecimals());
        List<String> differences = new ArrayList<>();
        for (int first = 0; first < trials.size(); first += engine.batchSize()) {
            List<Trial> batch = trials.subList(first, Math.min(trials.size(), first + engine.batchSize()));
            Optional<List<List<Object>>> together = batch.size() == 1
                    ? Optional.empty()
                    : engine.selectTogether(
                            batch.stream().map(Trial::expression).toList(),
                            batch.stream()
                                    .map(trial -> trial.expected().keySet())
                                    .toList());
            for (int i = 0; i < batch.size(); i++) {
                Trial trial = batch.get(i);
                int place = i;
                difference(engine, trial, together.map(values -> values.get(place)))
                        .ifPresent(found -> differences.add(trial.text() + "\n    " + found + "\n"));
            }
        }
        return differences;
    }

    /** An expression with its value in each row that has one, and the rows in which it fails. */
    record Trial(String text, Expression expression, Map<Integer, Object> expected, List<Integer> failing) {}

    private Trial trial(String text, boolean holdsLongDecimals) {
        Expression expression = expressions.get(text);
        Map<Integer, Object> expected = new LinkedHashMap<>();
        List<Integer> failing = new ArrayList<>();
        for (int id = 0; id < rows.size(); id++) {
            Evaluator evaluator = new Evaluator(named(rows.get(id)));
            try {
                Object value = evaluator.value(expression);
                if (holdsLongDecimals || !evaluator.metLongDecimal()) {
                    expected.put(id, value);
                }
            } catch (ArithmeticException | DateTimeException failure) {
                failing.add(id);
            }
        }
        return new Trial(text, expression, expected, failing);
    }

    private Optional<String> difference(ExpressionEngine engine, Trial trial, Optional<List<Object>> computed) {
        Expression expression = trial.expression();
        Map<Integer, Object> expected = trial.expected();
        List<Integer> failing = trial.failing();
        List<Object> actual;
        try {
            String ids = expected.keySet().stream().map(id -> ", " + id).collect(Collectors.joining());
            // Not IN, which an engine may turn into a join that comes after the select list.
            actual = computed.isPresent()
                    ? computed.get()
                    : engine.select(
                            expression, "where case when id in (-1" + ids + ") then 1 else 0 end = 1 order by id");
        } catch (SQLException failure) {
            return Optional.of(
                    "failed: " + failure.getMessage().lines().findFirst().orElse(""));
        }
        Iterator<Object> values = actual.iterator();
        for (Map.Entry<Integer, Object> row : expected.entrySet()) {
            Object value = values.next();
            if (!Objects.equals(value, row.getValue())) {
                return Optional.of(Values.show(value) + " for " + Values.show(row.getValue())
                        + inputs(expression, rows.get(row.getKey())));
            }
        }
        for (int id : failing.subList(0, Math.min(3, failing.size()))) {
            if (!failsAtTheTop(expression, rows.get(id))) {
                continue;
            }
            try {
                return Optional.of(engine.select(expression, "where id = " + id) + " for a failure"
                        + inputs(expression, rows.get(id)));
            } catch (SQLException failure) {
                if (!engine.blamesAValue(failure)) {
                    return Optional.of("not blamed on a value: " + failure.getMessage());
                }
            }
        }
        return Optional.empty();
    }

    /** An engine may skip a part that cannot change the result, so only the outermost part is sure to be computed. */
    private static boolean failsAtTheTop(Expression expression, List<Object> row) {
        try {
            Expressions.children(expression).forEach(new Evaluator(named(row))::value);
        } catch (ArithmeticException | DateTimeException failure) {
            return false;
        }
        assertThat(Expressions.canFail(expression))
                .as("canFail of %s", expression)
                .isTrue();
        return true;
    }

    private static Map<String, Object> named(List<Object> row) {
        return Meanings.named(Generator.COLUMNS, row);
    }

    private static String inputs(Expression expression, List<Object> row) {
        return Expressions.references(expression).stream()
                .map(reference ->
                        reference.column() + " = " + Values.show(named(row).get(reference.column())))
                .collect(Collectors.joining(", ", " with ", ""));
    }
}
