package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.foreign.ForeignFunctions;
import dev.loadstar.internal.expression.pattern.PatternMistake;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;

/** The functions by name, and their types. */
final class Functions {
    private static final List<String> NAMES = List.of(
            ("abs cast ceil coalesce concat date date_add date_diff date_trunc div exp extract floor greatest initcap"
                            + " least left length ln lower lpad ltrim make_date make_time md5 nullif power regexp_extract"
                            + " regexp_like regexp_replace replace right round rpad rtrim sha256 sign split_part sqrt strpos"
                            + " substr substring trim try_cast upper")
                    .split(" ", -1));

    private static final List<String> OF_WINDOWS = List.of(
            "allocate", "dense_rank", "first_value", "lag", "last_value", "lead", "ntile", "rank", "row_number");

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
            case "sign" ->
                new Call(Operator.SIGN, List.of(operands.count(1, 1, "number").number(0)), Type.INTEGER);
            case "power" -> ofDoubles(Operator.POWER, operands.count(2, 2, "base, exponent"));
            case "sqrt" -> ofDoubles(Operator.SQRT, operands.count(1, 1, "number"));
            case "ln" -> ofDoubles(Operator.LN, operands.count(1, 1, "number"));
            case "exp" -> ofDoubles(Operator.EXP, operands.count(1, 1, "number"));
            case "lower" -> operands.count(1, 1, "text").call(Operator.LOWER, Type.TEXT, Type.TEXT);
            case "upper" -> operands.count(1, 1, "text").call(Operator.UPPER, Type.TEXT, Type.TEXT);
            case "length" -> operands.count(1, 1, "text").call(Operator.LENGTH, Type.INTEGER, Type.TEXT);
            case "trim" -> withSpace(operands.count(1, 2, "text"), 2).call(Operator.TRIM, Type.TEXT, Type.TEXT);
            case "ltrim" ->
                withSpace(operands.count(1, 2, "text, characters"), 2).call(Operator.LTRIM, Type.TEXT, Type.TEXT);
            case "rtrim" ->
                withSpace(operands.count(1, 2, "text, characters"), 2).call(Operator.RTRIM, Type.TEXT, Type.TEXT);
            case "initcap" -> operands.count(1, 1, "text").call(Operator.INITCAP, Type.TEXT, Type.TEXT);
            case "md5" -> operands.count(1, 1, "text").call(Operator.MD5, Type.TEXT, Type.TEXT);
            case "sha256" -> operands.count(1, 1, "text").call(Operator.SHA256, Type.TEXT, Type.TEXT);
            case "left", "right" -> end(operands.count(2, 2, "text, length"));
            case "regexp_like" -> search(Operator.REGEXP_LIKE, operands.count(2, 2, "text, 'pattern'"), Type.BOOLEAN);
            case "regexp_extract" ->
                search(
                        Operator.REGEXP_EXTRACT,
                        withLast(operands.count(2, 3, "text, 'pattern', group"), 3, Literals.integer(0)),
                        Type.TEXT);
            case "regexp_replace" ->
                search(Operator.REGEXP_REPLACE, operands.count(3, 3, "text, 'pattern', 'replacement'"), Type.TEXT);
            case "substr", "substring" ->
                operands.count(2, 3, "text, start, length").call(Operator.SUBSTR, Type.TEXT, Type.TEXT, Type.INTEGER);
            case "replace" -> operands.count(3, 3, "text, old, new").call(Operator.REPLACE, Type.TEXT, Type.TEXT);
            case "strpos" -> operands.count(2, 2, "text, sought").call(Operator.STRPOS, Type.INTEGER, Type.TEXT);
            case "split_part" ->
                operands.count(3, 3, "text, delimiter, n")
                        .call(Operator.SPLIT_PART, Type.TEXT, Type.TEXT, Type.TEXT, Type.INTEGER);
            case "lpad", "rpad" ->
                withSpace(operands.count(2, 3, "text, length, fill"), 3)
                        .call(
                                name.equals("lpad") ? Operator.LPAD : Operator.RPAD,
                                Type.TEXT,
                                Type.TEXT,
                                Type.INTEGER,
                                Type.TEXT);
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
        String shown = Values.show(name);
        if (OF_WINDOWS.contains(name)) {
            return new ExpressionMistake(
                    offset,
                    shown + " is a window function. It needs `over (...)` after it, which only a `select` can have.");
        }
        return new ExpressionMistake(
                offset,
                ForeignFunctions.advice(name)
                        .map(advice -> "loadstar has no function " + shown + ". " + advice)
                        .orElseGet(() -> "Unknown function " + shown + ". "
                                + Names.suggest(
                                        name, Lists.concat(Lists.concat(NAMES, Aggregates.NAMES), OF_WINDOWS))));
    }

    private static Expression ofDoubles(Operator operator, Operands operands) {
        return new Call(
                operator,
                Lists.generate(operands.size(), i -> Expressions.cast(operands.number(i), Type.DOUBLE)),
                Type.DOUBLE);
    }

    /** {@code left} and {@code right}. Engines disagree on a negative length, so one that is written is refused. */
    private static Expression end(Operands operands) {
        Expression text = operands.as(0, Type.TEXT);
        Expression length = operands.as(1, Type.INTEGER);
        if (length instanceof Literal literal && literal.value() instanceof Long written && written < 0) {
            throw operands.mistake(
                    1,
                    "A length cannot be negative. Write " + operands.owner() + "(s, length(s) - "
                            + written.toString().substring(1) + ").");
        }
        return operands.owner().equals("left")
                ? new Call(Operator.SUBSTR, List.of(text, Literals.integer(1), length), Type.TEXT)
                : new Call(Operator.RIGHT, List.of(text, length), Type.TEXT);
    }

    private static Expression search(Operator operator, Operands operands, Type result) {
        boolean extracts = operator == Operator.REGEXP_EXTRACT;
        Call call = (Call) operands.call(operator, result, Type.TEXT, Type.TEXT, extracts ? Type.INTEGER : Type.TEXT);
        for (int i = 1; i < operands.size(); i++) {
            if (!(operands.get(i) instanceof Literal literal) || literal.value() == null) {
                throw operands.mistake(
                        i,
                        i == 1
                                ? "A pattern must be written as a text, such as '[0-9]+'. To look for a column's value, use strpos, replace or like."
                                : extracts
                                        ? "The group must be written as a number, such as 1."
                                        : "The replacement must be written as a text, such as '\\1'. To put in a column's value, write a mark and replace that.");
            }
        }
        try {
            Expressions.search(call);
        } catch (PatternMistake mistake) {
            throw operands.mistake(mistake.isInPattern() ? 1 : 2, String.valueOf(mistake.getMessage()));
        }
        return call;
    }

    private static Operands withSpace(Operands operands, int size) {
        return withLast(operands, size, Literals.text(" "));
    }

    /** Fills in a last argument that has a default. */
    private static Operands withLast(Operands operands, int size, Expression usual) {
        if (operands.size() == size) {
            return operands;
        }
        List<Expression> values = Lists.concat(operands.values(), List.of(usual));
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
