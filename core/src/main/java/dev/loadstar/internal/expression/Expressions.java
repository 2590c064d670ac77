package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.expression.Expression.Dated;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.pattern.RegexSearch;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Questions about typed expressions, and ways to make one from another. */
public final class Expressions {
    /** The greatest length that {@code lpad} and {@code rpad} pad to. */
    public static final int LONGEST_PADDING = 100_000;

    private Expressions() {}

    public static List<Expression> children(Expression expression) {
        if (expression instanceof Call call) {
            return call.arguments();
        }
        if (expression instanceof Dated dated) {
            return dated.arguments();
        }
        if (expression instanceof Cast cast) {
            return List.of(cast.operand());
        }
        return expression instanceof Aggregate aggregate ? aggregate.arguments() : List.of();
    }

    /** Swaps parts for others of the same type, from the top down, without looking inside what it puts in. */
    public static Expression replace(Expression expression, Function<Expression, Optional<Expression>> replacement) {
        Optional<Expression> replaced = replacement.apply(expression);
        if (replaced.isPresent()) {
            return replaced.get();
        }
        List<Expression> children = new ArrayList<>();
        for (Expression child : children(expression)) {
            children.add(replace(child, replacement));
        }
        return withChildren(expression, children);
    }

    /** The same node over other arguments of the same types. */
    public static Expression withChildren(Expression expression, List<Expression> children) {
        if (expression instanceof Call call) {
            return new Call(call.operator(), children, call.type());
        }
        if (expression instanceof Dated dated) {
            return new Dated(dated.action(), dated.part(), children, dated.type());
        }
        if (expression instanceof Cast cast) {
            return new Cast(children.get(0), cast.type(), cast.mode());
        }
        return expression instanceof Aggregate aggregate
                ? new Aggregate(aggregate.kind(), children, aggregate.type())
                : expression;
    }

    /** The columns used, inside aggregates too, each once and in order. */
    public static List<Reference> references(Expression expression) {
        return List.copyOf(collect(expression, Reference.class, new LinkedHashSet<>()));
    }

    /** The aggregates used, each once and in order. */
    public static List<Aggregate> aggregates(Expression expression) {
        return List.copyOf(collect(expression, Aggregate.class, new LinkedHashSet<>()));
    }

    private static <T> Set<T> collect(Expression expression, Class<T> wanted, Set<T> found) {
        if (wanted.isInstance(expression)) {
            found.add(wanted.cast(expression));
        } else {
            for (Expression child : children(expression)) {
                collect(child, wanted, found);
            }
        }
        return found;
    }

    /** Swaps each column for another expression of the same type. */
    public static Expression replaceColumns(Expression expression, Function<Reference, Expression> replacement) {
        return replace(
                expression,
                part -> part instanceof Reference column ? Optional.of(replacement.apply(column)) : Optional.empty());
    }

    /** Whether this node itself, given its arguments' values, can raise an error on some engine. */
    public static boolean canFail(Expression expression) {
        if (expression instanceof Cast cast) {
            return Casts.canFail(cast);
        }
        if (expression instanceof Dated dated) {
            return dated.action() == Dated.Action.ADD && dated.type().hasDate();
        }
        if (expression instanceof Aggregate aggregate) {
            return EnumSet.of(Aggregate.Kind.SUM, Aggregate.Kind.AVG, Aggregate.Kind.STDDEV)
                    .contains(aggregate.kind());
        }
        if (expression instanceof Literal literal) {
            return literal.value() instanceof BigDecimal number
                    && number.stripTrailingZeros().precision() > Casts.PORTABLE_DIGITS;
        }
        return expression instanceof Call call && callCanFail(call);
    }

    /** Whether this node or any below it {@linkplain #canFail can fail}. */
    public static boolean canFailWithin(Expression expression) {
        return canFail(expression) || children(expression).stream().anyMatch(Expressions::canFailWithin);
    }

    private static boolean callCanFail(Call call) {
        Type type = call.type();
        List<Expression> arguments = call.arguments();
        Operator operator = call.operator();
        if (EnumSet.range(Operator.ADD, Operator.DIVIDE).contains(operator)) {
            if (type.equals(Type.DOUBLE)) {
                return !arguments.stream().allMatch(Expressions::isModerate);
            }
            return type.equals(Type.INTEGER) || type.precision() > Casts.PORTABLE_DIGITS;
        }
        if (operator == Operator.NEGATE || operator == Operator.ABS) {
            return type.equals(Type.INTEGER);
        }
        if (operator == Operator.QUOTIENT || operator == Operator.LPAD || operator == Operator.RPAD) {
            return !(arguments.get(1) instanceof Literal literal && literal.value() instanceof Long second)
                    || (operator == Operator.QUOTIENT ? second == -1 : second > LONGEST_PADDING);
        }
        // An engine that backtracks may give up on a pattern.
        return EnumSet.range(Operator.REGEXP_LIKE, Operator.REGEXP_REPLACE).contains(operator)
                || EnumSet.of(Operator.POWER, Operator.EXP, Operator.MAKE_DATE, Operator.MAKE_TIME, Operator.FAIL)
                        .contains(operator);
    }

    /** Whether a double is so far from overflow and underflow that one operation on two such cannot reach either. */
    private static boolean isModerate(Expression number) {
        if (number instanceof Literal literal) {
            return !(literal.value() instanceof Double value) || value == 0 || Math.abs(Math.getExponent(value)) < 500;
        }
        return number instanceof Cast cast && cast.operand().type().isNumber();
    }

    /** What a call of one of the operators with a pattern looks for. */
    public static RegexSearch search(Call call) {
        List<Object> written = Lists.map(
                call.arguments().subList(1, call.arguments().size()),
                argument -> Objects.requireNonNull(((Literal) argument).value()));
        String pattern = (String) written.get(0);
        return switch (call.operator()) {
            case REGEXP_EXTRACT -> RegexSearch.extract(pattern, (Long) written.get(1));
            case REGEXP_REPLACE -> RegexSearch.replace(pattern, (String) written.get(1));
            default -> RegexSearch.test(pattern);
        };
    }

    /** A strict cast, which must be one that the language has. */
    public static Expression cast(Expression expression, Type type) {
        if (!expression.type().equals(type) && !Casts.exists(expression.type(), type)) {
            throw new IllegalArgumentException("no cast from " + expression.type() + " to " + type);
        }
        return Casts.of(expression, type, Cast.Mode.STRICT);
    }

    /**
     * A probe in a key's type, for a lookup by equality. The conversion never fails, and gives NULL where no key of
     * that type equals the probe. There is none if the two cannot be compared.
     */
    public static Optional<Expression> asKey(Expression probe, Type keyType) {
        Type type = probe.type();
        if (type.equals(keyType)) {
            return Optional.of(probe);
        }
        if (probe.equals(Literals.NULL)) {
            return Optional.of(new Literal(null, keyType));
        }
        if (type.widen(keyType).isEmpty()) {
            return Optional.empty();
        }
        Expression key = Casts.of(probe, keyType, Cast.Mode.KEY);
        boolean mayRound = type.equals(Type.DOUBLE)
                || type.equals(Type.TIMESTAMP)
                || (keyType.equals(Type.DOUBLE) ? type.equals(Type.INTEGER) : type.scale() > keyType.scale());
        return Optional.of(
                mayRound
                        ? Conditions.when(
                                Conditions.compare(Operator.EQUAL, key, probe), key, new Literal(null, keyType))
                        : key);
    }
}
