package dev.loadstar.internal.expression;

import java.util.Locale;

/** A field of a date or a time, or a unit of them. */
public enum DatePart {
    YEAR,
    QUARTER,
    MONTH,
    WEEK,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    MILLISECOND,
    MICROSECOND,
    ISOYEAR,
    ISODOW,
    DOW,
    DOY,
    EPOCH;

    /** This unit's length in months, or 0 if it is not counted in months. */
    public int months() {
        return this == YEAR ? 12 : this == QUARTER ? 3 : this == MONTH ? 1 : 0;
    }

    /** This unit's length in seconds, or 0 if that is not a fixed whole number. */
    public long seconds() {
        return switch (this) {
            case WEEK -> 604_800;
            case DAY -> 86_400;
            case HOUR -> 3_600;
            case MINUTE -> 60;
            case SECOND -> 1;
            case YEAR, QUARTER, MONTH, MILLISECOND, MICROSECOND, ISOYEAR, ISODOW, DOW, DOY, EPOCH -> 0;
        };
    }

    /** Whether this is smaller than a day. */
    public boolean isOfClock() {
        return this == HOUR || this == MINUTE || this == SECOND || this == MILLISECOND || this == MICROSECOND;
    }

    /** The name as an expression writes it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
