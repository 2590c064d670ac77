package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;

/** The functions by name, and their types. */
final class Functions {
    private static final List<String> NAMES =
            List.of(("abs cast ceil coalesce concat date_add date_diff date_trunc div extract floor greatest least"
                            + " length lower lpad make_date make_time nullif replace round split_part strpos substr substring trim try_cast upper")
                    .split(" ", -1));

    private Functions() {}

    static Expression type(Operands operands, boolean distinct) {
        String name = operands.owner();
        if (distinct) {
            throw Aggregates.notDistinct(operands);
        }
        return switch (name) {
            case "coalesce" -> Conditions.oneOf(Operator.COALESCE, operands);
            case "least" -> Conditions.oneOf(Operator.LEAST, operands);
            case "greatest" -> Conditions.oneOf(Operator.GREATEST, operands);
            case "nullif" -> Conditions.nullIf(operands);
            case "abs" -> Arithmetic.unary(Operator.ABS, operands);
            case "round" -> Arithmetic.round(operands);
            case "floor" -> Arithmetic.whole(Operator.FLOOR, operands);
            case "ceil" -> Arithmetic.whole(Operator.CEIL, operands);
            case "div" -> operands.count(2, 2, "a, b").call(Operator.QUOTIENT, Type.INTEGER, Type.INTEGER);
            case "lower" -> operands.count(1, 1, "text").call(Operator.LOWER, Type.TEXT, Type.TEXT);
            case "upper" -> operands.count(1, 1, "text").call(Operator.UPPER, Type.TEXT, Type.TEXT);
            case "length" -> operands.count(1, 1, "text").call(Operator.LENGTH, Type.INTEGER, Type.TEXT);
            case "trim" -> withSpace(operands.count(1, 2, "text"), 2).call(Operator.TRIM, Type.TEXT, Type.TEXT);
            case "substr", "substring" ->
                operands.count(2, 3, "text, start, length").call(Operator.SUBSTR, Type.TEXT, Type.TEXT, Type.INTEGER);
            case "replace" -> operands.count(3, 3, "text, old, new").call(Operator.REPLACE, Type.TEXT, Type.TEXT);
            case "strpos" -> operands.count(2, 2, "text, sought").call(Operator.STRPOS, Type.INTEGER, Type.TEXT);
            case "split_part" ->
                operands.count(3, 3, "text, delimiter, n")
                        .call(Operator.SPLIT_PART, Type.TEXT, Type.TEXT, Type.TEXT, Type.INTEGER);
            case "lpad" ->
                withSpace(operands.count(2, 3, "text, length, fill"), 3)
                        .call(Operator.LPAD, Type.TEXT, Type.TEXT, Type.INTEGER, Type.TEXT);
            case "concat" -> concatenate(operands.count(1, Integer.MAX_VALUE, "a, b, ..."), true);
            case "extract" -> DateFunctions.extract(operands);
            case "date_trunc" -> DateFunctions.truncate(operands);
            case "date_diff" -> DateFunctions.difference(operands);
            case "date_add" -> DateFunctions.add(operands);
            case "make_date" ->
                operands.count(3, 3, "year, month, day").call(Operator.MAKE_DATE, Type.DATE, Type.INTEGER);
            case "make_time" -> DateFunctions.makeTime(operands);
            default -> throw unknown(name, operands.offset());
        };
    }

    static boolean exists(String name) {
        return NAMES.contains(name);
    }

    static ExpressionMistake unknown(String name, int offset) {
        String advice = switch (name) {
            case "ifnull", "nvl", "isnull" -> "Did you mean 'coalesce'?";
            case "left", "right" -> "Did you mean 'substr'?";
            case "instr", "position" -> "Did you mean 'strpos'?";
            case "len", "char_length" -> "Did you mean 'length'?";
            case "ceiling" -> "Did you mean 'ceil'?";
            case "mod" -> "Write a % b.";
            case "if", "iif" -> "Write case when condition then a else b end.";
            case "time", "timestamp" -> "Write cast(x as " + name + ").";
            case "year", "quarter", "month", "week", "day", "hour", "minute", "second" ->
                "Write extract(" + name + " from t).";
            default -> Names.suggest(name, Lists.concat(NAMES, Aggregates.NAMES));
        };
        return new ExpressionMistake(offset, "Unknown function " + Values.show(name) + ". " + advice);
    }

    /** Fills in a last argument that defaults to a space. */
    private static Operands withSpace(Operands operands, int size) {
        if (operands.size() == size) {
            return operands;
        }
        List<Expression> values = Lists.concat(operands.values(), List.of(Literals.text(" ")));
        List<Integer> offsets = Lists.concat(operands.offsets(), List.of(operands.offset()));
        return new Operands(operands.owner(), values, offsets, operands.offset());
    }

    static Expression concatenate(Operands operands, boolean skipsNull) {
        List<Expression> texts = new ArrayList<>();
        for (int i = 0; i < operands.size(); i++) {
            Expression value = operands.get(i);
            Expression text = Casts.exists(value.type(), Type.TEXT)
                    ? Expressions.cast(value, Type.TEXT)
                    : operands.as(i, Type.TEXT);
            texts.add(skipsNull ? new Call(Operator.COALESCE, List.of(text, Literals.text("")), Type.TEXT) : text);
        }
        return texts.size() == 1 ? texts.get(0) : new Call(Operator.CONCATENATE, texts, Type.TEXT);
    }
}
