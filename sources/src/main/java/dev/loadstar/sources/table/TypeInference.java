package dev.loadstar.sources.table;

import dev.loadstar.sources.typing.NumberParser;
import dev.loadstar.spi.source.Field;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Infers a column's type from its {@link TypedCell}s. */
public final class TypeInference {
    /** One size for all amounts, so that tomorrow's file seldom changes the shape of a table. */
    private static final Type AMOUNT = Type.decimal(15, 4);

    private final Set<TypedCell.Kind> kinds = EnumSet.noneOf(TypedCell.Kind.class);
    private final List<String> nulls;
    private long wholeDigits;
    private int places;
    private boolean integers = true;
    private boolean doubles = true;
    private boolean hasDoubles;
    private boolean hasDecimals;

    /** Cells that are spelled as one of {@code nulls} are ignored. */
    public TypeInference(List<String> nulls) {
        this.nulls = nulls;
    }

    public void add(TypedCell cell) {
        if (kinds.contains(TypedCell.Kind.TEXT) || (!nulls.isEmpty() && nulls.contains(Padding.strip(cell.text())))) {
            return;
        }
        if (cell.kind() == TypedCell.Kind.DOUBLE) {
            kinds.add(TypedCell.Kind.NUMBER);
            hasDoubles = true;
            return;
        }
        if (cell.kind() == TypedCell.Kind.DECIMAL) {
            kinds.add(TypedCell.Kind.NUMBER);
            hasDecimals = true;
            integers = false;
            // One that is not finite is a bad value in any number column, and no reason for text.
            cell.number().ifPresent(number -> add(number, cell.value()));
            return;
        }
        kinds.add(cell.kind());
        if (cell.kind() == TypedCell.Kind.NUMBER && !changesNothing(cell.value())) {
            cell.number().ifPresentOrElse(number -> add(number, cell.value()), () -> kinds.add(TypedCell.Kind.TEXT));
        }
    }

    /** Whether a number is a small integer, or as short as one that was seen. Nearly all are, and need not be parsed. */
    private boolean changesNothing(String number) {
        if (!NumberParser.isPlain(number, '.', 1)) {
            return false;
        }
        int sign = number.charAt(0) == '-' ? 1 : 0;
        int point = number.indexOf('.');
        if (point < 0) {
            return number.length() - sign <= AMOUNT.wholeDigits();
        }
        return !integers
                && point - sign <= wholeDigits
                && number.length() - point - 1 <= places
                && number.length() <= DoubleDigits.EXACT.getPrecision();
    }

    private void add(BigDecimal number, String text) {
        wholeDigits = Math.max(wholeDigits, (long) number.precision() - number.scale());
        places = Math.max(places, number.scale());
        // A price of 5.00 is an amount, though it happens to be whole.
        integers = integers
                && places == 0
                && text.indexOf('.') < 0
                && wholeDigits <= Type.INTEGER.wholeDigits()
                && number.toBigInteger().bitLength() < Long.SIZE;
        boolean longInteger = number.scale() <= 0 && number.precision() > 15;
        doubles = doubles && !longInteger && DoubleDigits.canHold(number);
    }

    /** Takes in the cells that another has seen. */
    public void addAll(TypeInference other) {
        kinds.addAll(other.kinds);
        wholeDigits = Math.max(wholeDigits, other.wholeDigits);
        places = Math.max(places, other.places);
        integers &= other.integers;
        doubles &= other.doubles;
        hasDoubles |= other.hasDoubles;
        hasDecimals |= other.hasDecimals;
    }

    public boolean isEmpty() {
        return kinds.isEmpty();
    }

    public Field field(String name) {
        return new Field(name, isEmpty() ? Optional.empty() : Optional.of(type()), Optional.empty());
    }

    private Type type() {
        if (kinds.size() > 1) {
            return kinds.equals(EnumSet.of(TypedCell.Kind.DATE, TypedCell.Kind.TIMESTAMP)) ? Type.TIMESTAMP : Type.TEXT;
        }
        return switch (kinds.iterator().next()) {
            case TEXT, CODE -> Type.TEXT;
            case BOOLEAN -> Type.BOOLEAN;
            case DATE -> Type.DATE;
            case TIME -> Type.TIME;
            case TIMESTAMP -> Type.TIMESTAMP;
            case NUMBER, DOUBLE, DECIMAL -> numberType();
        };
    }

    /** Whether a type that was inferred earlier also holds these cells. */
    public boolean fits(Type type) {
        if (isEmpty() || type.equals(Type.TEXT) || type.equals(type())) {
            return true;
        }
        return kinds.equals(EnumSet.of(TypedCell.Kind.NUMBER))
                && ((type.equals(AMOUNT) && areAmounts()) || (type.equals(Type.DOUBLE) && doubles));
    }

    private boolean areAmounts() {
        return !hasDoubles && places <= AMOUNT.scale() && wholeDigits <= AMOUNT.wholeDigits();
    }

    private Type numberType() {
        if (integers && !hasDoubles) {
            return Type.INTEGER;
        }
        if (areAmounts()) {
            return AMOUNT;
        }
        // Text keeps every digit on every backend, which a wider decimal does not.
        return doubles && (hasDoubles || !hasDecimals) ? Type.DOUBLE : Type.TEXT;
    }
}
