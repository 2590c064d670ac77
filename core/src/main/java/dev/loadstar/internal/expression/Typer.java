package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Resolves an expression's names and gives every part a type, making each conversion explicit. */
public final class Typer {
    private final Scope scope;
    private final Limits limits = new Limits();

    // The subject of a simple 'case' appears in every arm, and is typed once.
    private final IdentityHashMap<Syntax, Expression> typed = new IdentityHashMap<>();

    private Typer(Scope scope) {
        this.scope = scope;
    }

    /**
     * Types an expression. A lone {@code null} is text.
     *
     * @throws ExpressionMistake for an unknown name or a type error
     */
    public static Expression type(Syntax syntax, Scope scope) {
        return new Typer(scope).visit(syntax, 0);
    }

    /** The same, with a hint for an untyped literal. The result can be of any type. */
    public static Expression type(Syntax syntax, Scope scope, Type expected) {
        return Literals.settle(type(syntax, scope), expected, syntax.offset());
    }

    /**
     * Values in the narrowest type that has them all, as the branches of a {@code case} would be.
     *
     * @param owner what brings them together, for a message
     */
    public static List<Expression> inOneType(String owner, List<Expression> values, List<Integer> offsets) {
        return new Operands(owner, values, offsets, offsets.get(0)).widened();
    }

    /** Whether two values are equal, as {@code =} would have it. */
    public static Expression equal(String owner, Expression left, Expression right, int offset) {
        return Conditions.compare(
                Operator.EQUAL, new Operands(owner, List.of(left, right), List.of(offset, offset), offset));
    }

    private Expression visit(Syntax syntax, int depth) {
        if (depth > Limits.DEPTH) {
            throw Limits.tooDeep(syntax.offset());
        }
        Expression expression = typed.get(syntax);
        if (expression == null) {
            expression = limits.check(scope.type(syntax, () -> convert(syntax, depth)), syntax.offset());
            typed.put(syntax, expression);
        }
        return expression;
    }

    private Expression convert(Syntax syntax, int depth) {
        if (syntax instanceof Syntax.Named named) {
            return scope.resolve(named.name());
        }
        if (syntax instanceof Syntax.Constant constant) {
            return constant.literal();
        }
        if (syntax instanceof Syntax.Conversion conversion) {
            return cast(visit(conversion.operand(), depth + 1), conversion);
        }
        if (syntax instanceof Syntax.Interval interval) {
            throw Intervals.alone(interval);
        }
        if (syntax instanceof Syntax.Invocation call && Aggregates.exists(call.function())) {
            return Aggregates.type(operands(call.function(), call.arguments(), call.offset(), depth), call.distinct());
        }
        if (syntax instanceof Syntax.Invocation call) {
            if (!Functions.exists(call.function())) {
                throw Functions.unknown(call.function(), call.offset());
            }
            return Functions.type(operands(call.function(), call.arguments(), call.offset(), depth), call.distinct());
        }
        Syntax.Operation operation = (Syntax.Operation) syntax;
        return operate(operands(operation.operator(), operation.operands(), operation.offset(), depth));
    }

    private Operands operands(String owner, List<Syntax> parts, int offset, int depth) {
        List<Expression> values = new ArrayList<>();
        for (Syntax part : parts) {
            values.add(visit(part, depth + 1));
        }
        return new Operands(owner, values, Lists.map(parts, Syntax::offset), offset);
    }

    private Expression cast(Expression operand, Syntax.Conversion conversion) {
        Type from = operand.type();
        Type to = conversion.type();
        if (!from.equals(to) && !Casts.exists(from, to)) {
            throw new ExpressionMistake(
                    conversion.offset(),
                    "There is no cast from " + from + " to " + to + ". " + Casts.adviceWithout(from, to));
        }
        Expression cast = Casts.of(operand, to, conversion.mode());
        return from.equals(Type.TEXT) && to.equals(Type.TIMESTAMP) && cast instanceof Expression.Cast plain
                ? Casts.orInstant(plain, scope.timezone())
                : cast;
    }

    private static Expression operate(Operands operands) {
        boolean unary = operands.size() == 1;
        return switch (operands.owner()) {
            case "+" -> unary ? operands.number(0) : Arithmetic.binary(Operator.ADD, operands);
            case "-" ->
                unary ? Arithmetic.unary(Operator.NEGATE, operands) : Arithmetic.binary(Operator.SUBTRACT, operands);
            case "*" -> Arithmetic.binary(Operator.MULTIPLY, operands);
            case "/" -> Arithmetic.divide(operands);
            case "%" -> operands.call(Operator.REMAINDER, Type.INTEGER, Type.INTEGER);
            case "=" -> Conditions.compare(Operator.EQUAL, operands);
            case "<>" -> Conditions.compare(Operator.NOT_EQUAL, operands);
            case "<" -> Conditions.compare(Operator.LESS, operands);
            case "<=" -> Conditions.compare(Operator.LESS_OR_EQUAL, operands);
            case ">" -> Conditions.compare(Operator.GREATER, operands);
            case ">=" -> Conditions.compare(Operator.GREATER_OR_EQUAL, operands);
            case "is distinct from" -> Conditions.distinct(operands);
            case "is null" -> Conditions.test(Operator.IS_NULL, operands.get(0));
            case "in" -> Conditions.in(operands);
            case "between" -> Conditions.between(operands);
            case "like" -> Conditions.like(operands);
            case "and" -> operands.call(Operator.AND, Type.BOOLEAN, Type.BOOLEAN);
            case "or" -> operands.call(Operator.OR, Type.BOOLEAN, Type.BOOLEAN);
            case "not" -> operands.call(Operator.NOT, Type.BOOLEAN, Type.BOOLEAN);
            case "case", "filter" -> Conditions.choice(operands);
            case "||" -> Functions.concatenate(operands, false);
            default -> throw new IllegalArgumentException("no such operator: " + operands.owner());
        };
    }
}
