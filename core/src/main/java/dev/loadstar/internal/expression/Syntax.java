package dev.loadstar.internal.expression;

import dev.loadstar.type.Type;
import java.util.List;

/** An expression as it is written, before its names and types are known. */
public sealed interface Syntax {
    /** The place in the text that a message about this part points at. */
    int offset();

    /** A name. */
    record Named(Name name) implements Syntax {
        @Override
        public int offset() {
            return name.offset();
        }
    }

    /** A literal; {@code null} is text until its neighbours say otherwise. */
    record Constant(Expression.Literal literal, int offset) implements Syntax {}

    /** An operator, by its symbol or its keywords in lower case. */
    record Operation(String operator, List<Syntax> operands, int offset) implements Syntax {}

    /** A function, by its name in lower case. {@code count(*)} has no arguments. */
    record Invocation(String function, boolean distinct, List<Syntax> arguments, int offset) implements Syntax {}

    /** A {@code cast} or a {@code try_cast}. */
    record Conversion(Syntax operand, Type type, Expression.Cast.Mode mode, int offset) implements Syntax {}

    /** So many of a unit of time. The parser makes a {@code date_add} of each that is added to a moment. */
    record Interval(DatePart unit, Syntax count, int offset) implements Syntax {}

    /** What only a query has, such as a subquery. Its {@link Scope} types it. */
    non-sealed interface OfQuery extends Syntax {}
}
