package dev.loadstar.spi.backend;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Type;

/**
 * A column of a user's query, whose values are to become a declared type.
 *
 * @param value how a statement refers to it
 * @param jdbcType what the driver says it is, from {@link Types}
 */
public record ResultColumn(Sql value, int jdbcType, Type declared) {
    /** Whether a double in it counts by its 15 significant digits. */
    public boolean isExactNumber() {
        return declared.isNumber() && !declared.equals(Type.DOUBLE);
    }
}
