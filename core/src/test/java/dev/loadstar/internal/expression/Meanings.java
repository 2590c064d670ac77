package dev.loadstar.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The table of expressions and their values in {@code meanings.txt}, and the one row over which they are computed. */
final class Meanings {
    private static final Type MONEY = Type.decimal(10, 2);
    static final List<Column> COLUMNS = List.of(
            new Column("seven", Type.INTEGER),
            new Column("zero", Type.INTEGER),
            new Column("none", Type.INTEGER),
            new Column("lowest", Type.INTEGER),
            new Column("highest", Type.INTEGER),
            new Column("real", Type.DOUBLE),
            new Column("price", MONEY),
            new Column("word", Type.TEXT),
            new Column("blank", Type.TEXT),
            new Column("day", Type.DATE),
            new Column("moment", Type.TIMESTAMP));
    static final List<Object> ROW = Arrays.asList(
            7L,
            0L,
            null,
            Long.MIN_VALUE,
            Long.MAX_VALUE,
            1.005,
            new BigDecimal("2.45"),
            "École",
            "",
            LocalDate.of(2024, 1, 31),
            LocalDateTime.parse("2024-03-10T02:30:00.12"));

    private Meanings() {}

    /** The lines of the table, as {@code expression => value}, some with {@code :: type} after them. */
    static List<String> lines() throws IOException {
        try (InputStream table = Meanings.class.getResourceAsStream("meanings.txt")) {
            List<String> lines = new String(table.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> line.contains(" => ") && !line.startsWith("#"))
                    .toList();
            assertThat(lines).hasSizeGreaterThan(100);
            return lines;
        }
    }

    static Expression expressionOf(String line) {
        return type(textOf(line), COLUMNS);
    }

    /** Takes what gives an expression's value as the table shows it, or "fails". */
    static void assertEveryLineHolds(Function<Expression, String> outcome) throws IOException {
        List<String> wrong = new ArrayList<>();
        for (String line : lines()) {
            Expression expression = expressionOf(line);
            String actual = textOf(line) + " => " + outcome.apply(expression)
                    + (line.contains(" :: ") ? " :: " + expression.type() : "");
            if (!actual.equals(line)) {
                wrong.add(actual);
            }
        }
        assertThat(wrong).as("the outcomes that differ from meanings.txt").isEmpty();
    }

    /** The outcome by the reference evaluator. */
    static String reference(Expression expression) {
        try {
            return Values.show(new Evaluator(named(COLUMNS, ROW)).value(expression));
        } catch (ArithmeticException | DateTimeException failure) {
            return "fails";
        }
    }

    static Map<String, Object> named(List<Column> columns, List<Object> row) {
        Map<String, Object> named = new HashMap<>();
        for (int i = 0; i < row.size(); i++) {
            named.put(columns.get(i).name(), row.get(i));
        }
        return named;
    }

    static Expression type(String text, List<Column> columns) {
        return Typer.type(
                Parser.parse(text),
                name -> columns.stream()
                        .filter(column -> column.name().equals(name.name()))
                        .map(column -> new Reference("t", column.name(), column.type()))
                        .findFirst()
                        .orElseThrow(() -> new ExpressionMistake(name.offset(), "unknown: " + name.name())));
    }

    private static String textOf(String line) {
        return line.substring(0, line.indexOf(" => "));
    }
}
