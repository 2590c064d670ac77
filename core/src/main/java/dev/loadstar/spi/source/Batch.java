package dev.loadstar.spi.source;

import java.math.BigDecimal;

/** A few thousand rows, by column. Columns and rows count from 0; a getter is for cells that are not NULL. */
public interface Batch {
    int size();

    boolean isNull(int column, int row);

    /** An integer; a boolean as 0 or 1; a date in days, a timestamp in microseconds since 1970; a time in microseconds. */
    long getLong(int column, int row);

    double getDouble(int column, int row);

    BigDecimal getDecimal(int column, int row);

    String getText(int column, int row);
}
