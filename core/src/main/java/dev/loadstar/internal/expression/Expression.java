package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A typed expression. Equal trees mean the same. */
public sealed interface Expression {
    Type type();

    /** A column of the relation that a statement calls {@code relation}. */
    record Reference(String relation, String column, Type type) implements Expression {}

    /** A value as {@link Type} describes it. */
    record Literal(@Nullable Object value, Type type) implements Expression {}

    /** An operator or a function, over arguments of the types that {@link Operator} states. */
    record Call(Operator operator, List<Expression> arguments, Type type) implements Expression {
        public Call {
            arguments = List.copyOf(arguments);
        }
    }

    /** A value in another type. */
    record Cast(Expression operand, Type type, Mode mode) implements Expression {
        /** What becomes of a value that the type does not have. */
        public enum Mode {
            /** It fails. */
            STRICT,
            /** It is NULL; but a value of the type that the engine cannot hold still fails. */
            TRY,
            /** It is NULL, as is a value that the engine cannot hold, which no stored key can equal. */
            KEY
        }
    }

    /** A function of a part of a date or time, over its other arguments in the order that they are written. */
    record Dated(Action action, DatePart part, List<Expression> arguments, Type type) implements Expression {
        public Dated {
            arguments = List.copyOf(arguments);
        }

        /** {@code extract}, {@code date_trunc}, {@code date_diff} and {@code date_add}. */
        public enum Action {
            EXTRACT,
            TRUNCATE,
            DIFFERENCE,
            ADD
        }
    }

    /** One value for a group of rows. Only {@code count(*)} has no argument. */
    record Aggregate(Kind kind, List<Expression> arguments, Type type) implements Expression {
        public static final Aggregate ROWS = new Aggregate(Kind.COUNT, List.of(), Type.INTEGER);

        public Aggregate {
            arguments = List.copyOf(arguments);
        }

        /** The aggregate functions. */
        public enum Kind {
            COUNT,
            COUNT_DISTINCT,
            SUM,
            AVG,
            MIN,
            MAX,
            STDDEV,
            /** A number, and a literal decimal from 0 to 1. */
            PERCENTILE,
            /** A value, the keys whose first row gives it, and a last key for their ties. A row whose first key is NULL is skipped. */
            MIN_BY,
            /** The same, with all keys but the last one descending. */
            MAX_BY,
            /** A text, and a literal separator. Likewise the next. */
            STRING_AGG,
            STRING_AGG_DISTINCT
        }

        /** {@code min} or {@code max}. */
        public static Aggregate extreme(Kind kind, Expression value) {
            return new Aggregate(kind, List.of(value), value.type());
        }

        /** The value that is aggregated. */
        public Optional<Expression> argument() {
            return arguments.stream().findFirst();
        }

        public boolean counts() {
            return kind == Kind.COUNT || kind == Kind.COUNT_DISTINCT;
        }

        /** Whether it takes its value from one of the rows, chosen by other values. */
        public boolean picksRow() {
            return kind == Kind.MIN_BY || kind == Kind.MAX_BY;
        }

        /** Whether its last digits depend on the order of the rows. */
        public boolean isInexact() {
            return kind == Kind.STDDEV
                    || ((kind == Kind.SUM || kind == Kind.AVG)
                            && arguments.get(0).type().equals(Type.DOUBLE));
        }

        /** The same over other values of each row. Its literal settings stay. */
        public Aggregate over(UnaryOperator<Expression> change) {
            return new Aggregate(
                    kind,
                    Lists.generate(
                            arguments.size(),
                            i -> i == 0 || picksRow() ? change.apply(arguments.get(i)) : arguments.get(i)),
                    type);
        }
    }
}
