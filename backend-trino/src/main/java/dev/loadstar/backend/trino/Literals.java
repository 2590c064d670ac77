package dev.loadstar.backend.trino;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Batch;
import dev.loadstar.type.Type;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** Values in as few characters as an INSERT takes them, which gives each its column's exact type. */
final class Literals {
    private Literals() {}

    static String text(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    static String of(Loader.Constant constant) {
        return constant.value() instanceof String text
                ? text(text)
                : constant.value().toString();
    }

    static String of(Batch batch, int column, int row, Type type) {
        if (batch.isNull(column, row)) {
            return "null";
        }
        return switch (type.kind()) {
            case TEXT -> text(batch.getText(column, row));
            case INTEGER -> Long.toString(batch.getLong(column, row));
            case BOOLEAN -> Boolean.toString(batch.getLong(column, row) != 0);
            case DECIMAL -> typed(type, batch.getDecimal(column, row));
            case DOUBLE -> typed(type, Double.toString(batch.getDouble(column, row)));
            case DATE -> typed(type, LocalDate.ofEpochDay(batch.getLong(column, row)));
            case TIME -> typed(type, moment(batch.getLong(column, row)).toLocalTime());
            case TIMESTAMP -> typed(type, moment(batch.getLong(column, row)));
        };
    }

    private static String typed(Type type, Object value) {
        return type.kind().name() + text(Values.format(value));
    }

    private static LocalDateTime moment(long micros) {
        return LocalDateTime.ofInstant(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), ZoneOffset.UTC);
    }
}
