package dev.loadstar.internal.expression;

import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;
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
    record Aggregate(Kind kind, Optional<Expression> argument, Type type) implements Expression {
        /** The aggregate functions. */
        public enum Kind {
            COUNT,
            COUNT_DISTINCT,
            SUM,
            AVG,
            MIN,
            MAX
        }
    }
}
