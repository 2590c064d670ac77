package dev.loadstar.internal.query;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.type.Type;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** A window function with its window. */
public record WindowCall(Function function, List<Expression> arguments, boolean skipsNulls, Over over) {
    public enum Function {
        ROW_NUMBER,
        RANK,
        DENSE_RANK,
        /** A literal number of buckets. */
        NTILE,
        /** A value, and a literal number of rows that is positive. Likewise the next. */
        LAG,
        LEAD,
        FIRST_VALUE,
        LAST_VALUE,
        /** One {@link Aggregate}. */
        AGGREGATE,
        /** A total and a weight, both integers. */
        ALLOCATE;

        public boolean hasFrame() {
            return this == FIRST_VALUE || this == LAST_VALUE || this == AGGREGATE;
        }

        /** Whether its result is a value of some row. */
        public boolean picksValue() {
            return EnumSet.range(LAG, LAST_VALUE).contains(this);
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static WindowCall of(Function function, Over over, Expression... arguments) {
        return new WindowCall(function, List.of(arguments), false, over);
    }

    public static WindowCall of(Aggregate aggregate, Over over) {
        return of(Function.AGGREGATE, over, aggregate);
    }

    public Type type() {
        return function.picksValue() || function == Function.AGGREGATE
                ? arguments.get(0).type()
                : Type.INTEGER;
    }

    /** Whether its result depends on the order of rows that its window's order leaves tied. */
    public boolean seesTies() {
        return function == Function.AGGREGATE
                ? over.frame().countsRows() && !over.frame().isWhole()
                : function != Function.RANK && function != Function.DENSE_RANK;
    }

    public WindowCall with(Over other) {
        return new WindowCall(function, arguments, skipsNulls, other);
    }

    public List<Expression> expressions() {
        return Lists.concat(arguments, over.partition(), Lists.map(over.order(), SortKey::value));
    }

    public WindowCall map(UnaryOperator<Expression> change) {
        return new WindowCall(function, Lists.map(arguments, change), skipsNulls, over.map(change));
    }
}
