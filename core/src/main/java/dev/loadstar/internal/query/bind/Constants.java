package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.DatePart;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** Works out arithmetic on literals, so that an engine sees a plain bound such as a date, and can skip rows by it. */
final class Constants {
    private Constants() {}

    /** Takes a node whose arguments are folded. One that would fail is left to do so when a row reaches it. */
    static Expression fold(Expression node) {
        List<Object> values = new ArrayList<>();
        for (Expression argument : Expressions.children(node)) {
            if (!(argument instanceof Literal literal)
                    || literal.value() == null
                    || literal.value() instanceof Double) {
                return node;
            }
            values.add(literal.value());
        }
        Optional<Object> result = node instanceof Call call
                ? calculate(call.operator(), values)
                : node instanceof Expression.Dated dated && dated.action() == Expression.Dated.Action.ADD
                        ? shift(dated.part(), (Long) values.get(0), values.get(1))
                        : Optional.empty();
        return result.flatMap(value -> StrictText.parse(Values.format(value), node.type()))
                .<Expression>map(value -> new Literal(value, node.type()))
                .orElse(node);
    }

    private static Optional<Object> calculate(Operator operator, List<Object> values) {
        IntFunction<BigDecimal> number = i -> new BigDecimal(values.get(i).toString());
        return switch (operator) {
            case ADD -> Optional.of(number.apply(0).add(number.apply(1)));
            case SUBTRACT -> Optional.of(number.apply(0).subtract(number.apply(1)));
            case MULTIPLY -> Optional.of(number.apply(0).multiply(number.apply(1)));
            case NEGATE -> Optional.of(number.apply(0).negate());
            default -> Optional.empty();
        };
    }

    private static Optional<Object> shift(DatePart unit, long count, Object moment) {
        if (moment instanceof LocalTime || count < -1_000_000 || count > 1_000_000) {
            return Optional.empty();
        }
        LocalDateTime start = moment instanceof LocalDate date ? date.atStartOfDay() : (LocalDateTime) moment;
        LocalDateTime moved = start.plusMonths(count * unit.months()).plusSeconds(count * unit.seconds());
        return moved.getYear() < 1 || moved.getYear() > 9999
                ? Optional.empty()
                : Optional.of(moment instanceof LocalDate ? moved.toLocalDate() : moved);
    }
}
