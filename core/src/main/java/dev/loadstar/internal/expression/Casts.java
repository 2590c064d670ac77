package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Which casts there are, and which of them can meet a value that they cannot convert. */
public final class Casts {
    /** The significant digits that a decimal keeps on every engine. */
    public static final int PORTABLE_DIGITS = 15;

    private Casts() {}

    static boolean exists(Type from, Type to) {
        if (to.equals(Type.TEXT)) {
            return !from.equals(Type.DOUBLE);
        }
        return from.equals(Type.TEXT)
                || from.widen(to).isPresent()
                || (from.equals(Type.TIMESTAMP) && to.equals(Type.TIME))
                || (from.equals(Type.BOOLEAN) && to.equals(Type.INTEGER))
                || (from.equals(Type.INTEGER) && to.equals(Type.BOOLEAN));
    }

    static String adviceWithout(Type from, Type to) {
        if (from.equals(Type.DOUBLE) && to.equals(Type.TEXT)) {
            return "Engines write doubles differently, so choose the digits first: cast(cast(x as decimal(12,2)) as"
                    + " text).";
        }
        if (from.equals(Type.BOOLEAN) || to.equals(Type.BOOLEAN)) {
            return "Use a comparison or a 'case'; a boolean converts only to and from integer and text.";
        }
        return "Take a date or a time apart with extract, and build one with make_date, make_time or date_add.";
    }

    static Expression of(Expression operand, Type type, Cast.Mode mode) {
        if (operand.type().equals(type)) {
            return operand;
        }
        if (operand instanceof Literal literal && literal.value() instanceof String text) {
            Optional<Object> value = StrictText.parse(text, type);
            if (value.isPresent()) {
                return new Literal(value.get(), type);
            }
        }
        return Literals.exactly(operand, type)
                .filter(literal -> mode != Cast.Mode.KEY || type.precision() <= PORTABLE_DIGITS)
                .orElseGet(() -> new Cast(operand, type, mode));
    }

    /** A stored value in another type, or NULL if it has none there. */
    public static Expression orNull(Expression value, Type type) {
        return value.type().equals(type) || exists(value.type(), type)
                ? of(value, type, Cast.Mode.KEY)
                : new Literal(null, type);
    }

    /** Extends a cast to timestamp to text with an offset, as in a file's cell. The plain form is tried first, and a failure comes last. */
    public static Expression orInstant(Cast plain, ZoneId zone) {
        Expression instant = new Expression.Call(
                Operator.READ_INSTANT, List.of(plain.operand(), Literals.text(zone.getId())), plain.type());
        Expression local = new Cast(plain.operand(), plain.type(), Cast.Mode.TRY);
        return new Expression.Call(
                Operator.COALESCE,
                plain.mode() == Cast.Mode.STRICT ? List.of(local, instant, plain) : List.of(local, instant),
                plain.type());
    }

    /** Whether every value of one type has a value in the other, if need be by rounding. */
    public static boolean isTotal(Type from, Type to) {
        if (from.equals(Type.TEXT)) {
            return false;
        }
        if (!from.isNumber() || !to.isNumber() || to.equals(Type.DOUBLE)) {
            return true;
        }
        int carry = to.scale() < from.scale() ? 1 : 0;
        int room = to.equals(Type.INTEGER) ? to.wholeDigits() - 1 : to.wholeDigits();
        return !from.equals(Type.DOUBLE) && from.wholeDigits() + carry <= room;
    }

    static boolean canFail(Cast cast) {
        Type from = cast.operand().type();
        boolean gainsDigits = cast.type().precision() > PORTABLE_DIGITS && from.kind() != Type.Kind.DECIMAL;
        return switch (cast.mode()) {
            case STRICT -> gainsDigits || !isTotal(from, cast.type());
            case TRY -> gainsDigits;
            case KEY -> false;
        };
    }
}
