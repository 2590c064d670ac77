package dev.loadstar.backend.mysql;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.spi.support.NativeCodec;
import dev.loadstar.type.Type;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Values across MariaDB's driver. */
record MysqlCodec(Type type) implements NativeCodec {
    @Override
    public @Nullable Object read(ResultSet row, int column) throws SQLException {
        if (type.equals(Type.TIME)) {
            // The server's TIME is also a length of time, which the driver would wrap around the clock.
            String time = row.getString(column);
            return time == null ? null : LocalTime.parse(time);
        }
        if (!type.equals(Type.TIMESTAMP)) {
            return NativeCodec.super.read(row, column);
        }
        // Every other getter takes a timestamp through the JVM's zone, whose gaps move it.
        GregorianCalendar calendar = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC));
        calendar.setGregorianChange(Date.from(Instant.ofEpochMilli(Long.MIN_VALUE)));
        Timestamp value = row.getTimestamp(column, calendar);
        return value == null ? null : LocalDateTime.ofInstant(value.toInstant(), ZoneOffset.UTC);
    }

    @Override
    public void bind(PreparedStatement statement, int parameter, @Nullable Object value) throws SQLException {
        statement.setObject(parameter, value instanceof Temporal ? Values.format(value) : value);
    }
}
