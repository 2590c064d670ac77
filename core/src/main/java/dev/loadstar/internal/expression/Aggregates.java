package dev.loadstar.internal.expression;

import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Aggregate.Kind;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** The aggregate functions by name, and their types. */
public final class Aggregates {
    static final List<String> NAMES = List.of(
            "avg", "count", "max", "max_by", "median", "min", "min_by", "percentile", "stddev", "string_agg", "sum");
    private static final int FINEST_FRACTION = 6;

    private Aggregates() {}

    public static boolean exists(String name) {
        return NAMES.contains(name);
    }

    static Expression type(Operands operands, boolean distinct) {
        String name = operands.owner();
        if (distinct && !name.equals("count") && !name.equals("string_agg")) {
            throw notDistinct(operands);
        }
        for (int i = 0; i < operands.size(); i++) {
            if (!Expressions.aggregates(operands.get(i)).isEmpty()) {
                throw operands.mistake(i, "An aggregate cannot hold another one. Remove one of the two.");
            }
        }
        return switch (name) {
            case "count" ->
                new Aggregate(
                        distinct ? Kind.COUNT_DISTINCT : Kind.COUNT,
                        operands.count(0, 1, "x").values(),
                        Type.INTEGER);
            case "sum" -> sum(number(operands));
            case "avg" -> new Aggregate(Kind.AVG, List.of(number(operands)), Type.DOUBLE);
            case "stddev" ->
                new Aggregate(Kind.STDDEV, List.of(Expressions.cast(number(operands), Type.DOUBLE)), Type.DOUBLE);
            case "min" -> extreme(Kind.MIN, operands);
            case "max" -> extreme(Kind.MAX, operands);
            case "median" ->
                new Aggregate(
                        Kind.PERCENTILE,
                        List.of(number(operands), Literals.decimal(new BigDecimal("0.5"))),
                        Type.DOUBLE);
            case "percentile" ->
                new Aggregate(
                        Kind.PERCENTILE,
                        List.of(operands.count(2, 2, "x, 0.9").number(0), fraction(operands)),
                        Type.DOUBLE);
            case "min_by" -> picking(Kind.MIN_BY, operands);
            case "max_by" -> picking(Kind.MAX_BY, operands);
            case "string_agg" -> joining(distinct ? Kind.STRING_AGG_DISTINCT : Kind.STRING_AGG, operands);
            default -> throw new IllegalArgumentException("no such aggregate: " + name);
        };
    }

    static ExpressionMistake notDistinct(Operands operands) {
        return new ExpressionMistake(
                operands.offset(), "Only 'count' and 'string_agg' take 'distinct'. Remove it here.");
    }

    /** Every aggregate skips a row whose values are NULL, so a {@code filter} makes them that. */
    static Syntax.Invocation filtered(Syntax.Invocation call, Syntax condition, int offset) {
        if (!exists(call.function())) {
            throw new ExpressionMistake(
                    offset, "Only an aggregate takes a 'filter'. Write case when condition then x end.");
        }
        List<Syntax> arguments = new ArrayList<>(call.arguments());
        if (arguments.isEmpty() && call.function().equals("count")) {
            arguments.add(new Syntax.Constant(Literals.integer(1), call.offset()));
        }
        int values = Math.min(arguments.size(), call.function().endsWith("_by") ? 2 : 1);
        for (int i = 0; i < values; i++) {
            Syntax value = arguments.get(i);
            arguments.set(
                    i,
                    new Syntax.Operation(
                            "filter",
                            List.of(condition, value, new Syntax.Constant(Literals.NULL, offset)),
                            value.offset()));
        }
        return new Syntax.Invocation(call.function(), call.distinct(), arguments, call.offset());
    }

    private static Expression number(Operands operands) {
        return operands.count(1, 1, "x").number(0);
    }

    private static Expression sum(Expression number) {
        Type type = number.type();
        return new Aggregate(
                Kind.SUM,
                List.of(number),
                type.kind() == Type.Kind.DECIMAL ? Type.decimal(Type.MAX_PRECISION, type.scale()) : type);
    }

    private static Expression extreme(Kind kind, Operands operands) {
        if (operands.size() > 1) {
            throw operands.mistake(
                    1, "'" + operands.owner() + "' takes one column. Within a row, use least or greatest.");
        }
        return Aggregate.extreme(kind, operands.count(1, 1, "x").get(0));
    }

    private static Expression fraction(Operands operands) {
        if (Arithmetic.narrowed(operands.get(1)) instanceof Literal literal
                && literal.value() instanceof BigDecimal fraction
                && fraction.signum() >= 0
                && fraction.compareTo(BigDecimal.ONE) <= 0
                && fraction.scale() <= FINEST_FRACTION) {
            return literal;
        }
        throw operands.mistake(
                1,
                "The fraction of 'percentile' must be written as a number from 0 to 1, such as 0.9, with at most "
                        + FINEST_FRACTION + " places.");
    }

    private static Expression picking(Kind kind, Operands operands) {
        Expression value = operands.count(2, 2, "value, key").get(0);
        return new Aggregate(kind, List.of(value, operands.get(1), value), value.type());
    }

    private static Expression joining(Kind kind, Operands operands) {
        Expression text = operands.count(2, 2, "text, ', '").as(0, Type.TEXT);
        if (!(operands.get(1) instanceof Literal separator && separator.value() instanceof String)) {
            throw operands.mistake(1, "The separator of 'string_agg' must be written as a text, such as ', '.");
        }
        return new Aggregate(kind, List.of(text, separator), Type.TEXT);
    }
}
