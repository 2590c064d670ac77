package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Dated;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The types of the functions of dates and times. */
final class DateFunctions {
    static final EnumSet<DatePart> UNITS = EnumSet.range(DatePart.YEAR, DatePart.SECOND);
    private static final EnumSet<DatePart> FINE_UNITS = EnumSet.range(DatePart.YEAR, DatePart.MICROSECOND);
    private static final EnumSet<DatePart> FIELDS =
            EnumSet.complementOf(EnumSet.of(DatePart.MILLISECOND, DatePart.MICROSECOND));

    private DateFunctions() {}

    static Expression extract(Operands operands) {
        DatePart part = part(operands.count(2, 2, "part from t"), FIELDS);
        return new Dated(Dated.Action.EXTRACT, part, moments(operands, part, List.of(1)), Type.INTEGER);
    }

    static Expression truncate(Operands operands) {
        DatePart part = part(operands.count(2, 2, "'part', t"), UNITS);
        List<Expression> moment = moments(operands, part, List.of(1));
        return new Dated(Dated.Action.TRUNCATE, part, moment, moment.get(0).type());
    }

    static Expression difference(Operands operands) {
        DatePart part = part(operands.count(3, 3, "'part', from, to"), FINE_UNITS);
        return new Dated(Dated.Action.DIFFERENCE, part, moments(operands, part, List.of(1, 2)), Type.INTEGER);
    }

    static Expression add(Operands operands) {
        DatePart part = part(operands.count(3, 3, "'part', n, t"), UNITS);
        Expression count = operands.as(1, Type.INTEGER);
        Expression moment = moments(operands, part, List.of(2)).get(0);
        return new Dated(Dated.Action.ADD, part, List.of(count, moment), moment.type());
    }

    static Expression makeTime(Operands operands) {
        Expression seconds = operands.count(3, 3, "hour, minute, second").number(2);
        Expression million = Literals.integer(1_000_000);
        Expression micros = seconds.type().equals(Type.INTEGER)
                ? new Call(Operator.MULTIPLY, List.of(seconds, million), Type.INTEGER)
                : new Call(
                        Operator.MULTIPLY,
                        List.of(Expressions.cast(seconds, Type.decimal(8, 6)), Arithmetic.narrowed(million)),
                        Type.decimal(15, 6));
        return new Call(
                Operator.MAKE_TIME,
                List.of(
                        operands.as(0, Type.INTEGER),
                        operands.as(1, Type.INTEGER),
                        Expressions.cast(micros, Type.INTEGER)),
                Type.TIME);
    }

    private static DatePart part(Operands operands, Set<DatePart> valid) {
        List<String> names = Lists.map(valid, DatePart::toString);
        if (!(operands.get(0) instanceof Literal literal && literal.value() instanceof String name)) {
            throw operands.mistake(
                    0, "'" + operands.owner() + "' takes its part first, in quotes: " + String.join(", ", names) + ".");
        }
        if (!names.contains(name.toLowerCase(Locale.ROOT))) {
            throw operands.mistake(
                    0,
                    "'" + operands.owner() + "' has no part " + Values.show(name) + ". " + Names.suggest(name, names));
        }
        return DatePart.valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** The operands at these places in one type that has the part; a date has its hours as a timestamp. */
    private static List<Expression> moments(Operands operands, DatePart part, List<Integer> places) {
        Type beside = places.stream()
                .map(place -> operands.get(place).type())
                .filter(Type.TIME::equals)
                .findFirst()
                .orElse(Type.DATE);
        List<Expression> moments = new ArrayList<>();
        for (int place : places) {
            Expression moment = Literals.settle(
                    operands.get(place), beside, operands.offsets().get(place));
            Type type = moment.type();
            if (type.equals(Type.TIME) && !part.isOfClock()) {
                throw operands.mistake(place, "A time has no '" + part + "'. Use a date or a timestamp.");
            }
            if (!type.equals(Type.TIME) && !type.hasDate()) {
                throw operands.mistake(
                        place,
                        "'" + operands.owner() + "' needs a date, a time or a timestamp, but this is " + type + ". "
                                + Operands.castAdvice(type, Type.TIMESTAMP));
            }
            moments.add(type.hasDate() && part.isOfClock() ? Expressions.cast(moment, Type.TIMESTAMP) : moment);
        }
        return new Operands(operands.owner(), moments, operands.select(places).offsets(), operands.offset()).widened();
    }
}
