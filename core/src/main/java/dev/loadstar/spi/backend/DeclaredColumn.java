package dev.loadstar.spi.backend;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Type;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Locale;
import java.util.Optional;

/**
 * A column of a user's table, as its engine declares it.
 *
 * @param value how a statement reads it; for an instant, as a timestamp without a zone, in UTC
 * @param jdbcType what the driver says that value is, from {@link Types}
 * @param type what it is staged as unless the model says otherwise; empty if it cannot be staged
 */
public record DeclaredColumn(Sql value, int jdbcType, Optional<Type> type, Nature nature) {
    /** The decimal places of a number whose declaration gives none, or more digits than a decimal has. */
    private static final int DEFAULT_SCALE = 9;

    /** How far its values can be taken for what the type says. */
    public enum Nature {
        /** Each is a value of the type, unless it is outside the type's range, as infinity is. */
        EXACT,
        /** They compare as the type's do, but may have more digits. */
        ORDERED,
        /** They are instants, which become local times. */
        INSTANT,
        /** Only their text tells what they are. */
        LOOSE
    }

    /** By the type's name where JDBC's code for it says too little, and otherwise by that code. */
    public static DeclaredColumn of(ResultSetMetaData columns, int index, Sql value) throws SQLException {
        String name = columns.getColumnTypeName(index).toLowerCase(Locale.ROOT);
        int code = columns.getColumnType(index);
        if (code == Types.TIMESTAMP_WITH_TIMEZONE || name.matches("timestamptz(?:_ns)?")) {
            return instant(Sql.of("cast({} as timestamp)", value));
        }
        if (name.matches("u?(?:tiny|small|big|huge)int|uinteger|bignum|year")) {
            return new DeclaredColumn(value, code, Optional.of(Type.INTEGER), Nature.ORDERED);
        }
        if (name.matches("timetz|bit")) {
            return loose(value, code, Type.TEXT);
        }
        return switch (code) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT ->
                new DeclaredColumn(value, code, Optional.of(Type.INTEGER), Nature.ORDERED);
            case Types.NUMERIC, Types.DECIMAL ->
                decimal(value, code, columns.getPrecision(index), columns.getScale(index));
            case Types.DOUBLE -> new DeclaredColumn(value, code, Optional.of(Type.DOUBLE), Nature.EXACT);
            // By its text, the float 0.1 is 0.1.
            case Types.REAL, Types.FLOAT -> loose(value, code, Type.DOUBLE);
            case Types.BOOLEAN, Types.BIT -> loose(value, code, Type.BOOLEAN);
            case Types.DATE -> new DeclaredColumn(value, code, Optional.of(Type.DATE), Nature.EXACT);
            case Types.TIME -> loose(value, code, Type.TIME);
            case Types.TIMESTAMP ->
                new DeclaredColumn(
                        value,
                        code,
                        Optional.of(Type.TIMESTAMP),
                        name.matches("(?:timestamp|datetime)(?:\\([0-6]\\))?") ? Nature.EXACT : Nature.ORDERED);
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> binary(value);
            default -> loose(value, code, Type.TEXT);
        };
    }

    /** A column of instants, given as timestamps without a zone, in UTC. */
    public static DeclaredColumn instant(Sql universal) {
        return new DeclaredColumn(universal, Types.TIMESTAMP, Optional.of(Type.TIMESTAMP), Nature.INSTANT);
    }

    public static DeclaredColumn loose(Sql value, int jdbcType, Type type) {
        return new DeclaredColumn(value, jdbcType, Optional.of(type), Nature.LOOSE);
    }

    /** A column whose values have no text. */
    public static DeclaredColumn opaque(Sql value, int jdbcType) {
        return new DeclaredColumn(value, jdbcType, Optional.empty(), Nature.LOOSE);
    }

    public static DeclaredColumn binary(Sql value) {
        return opaque(value, Types.BINARY);
    }

    /** An exact number, whose precision is 0 if it has none. */
    public static DeclaredColumn decimal(Sql value, int jdbcType, int precision, int scale) {
        boolean sized = precision > 0 && scale >= 0;
        int digits = Math.max(precision, scale);
        if (sized && digits <= Type.MAX_PRECISION) {
            return new DeclaredColumn(value, jdbcType, Optional.of(Type.decimal(digits, scale)), Nature.EXACT);
        }
        Type widest = Type.decimal(Type.MAX_PRECISION, sized ? Math.min(scale, DEFAULT_SCALE) : DEFAULT_SCALE);
        return new DeclaredColumn(value, jdbcType, Optional.of(widest), Nature.ORDERED);
    }
}
