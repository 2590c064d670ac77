package dev.loadstar.spi.backend;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Moves the values of one type across one driver, unchanged by the JVM's zone, locale or calendar. */
public interface Codec {
    /** The value as {@code Type} describes it. */
    @Nullable
    Object read(ResultSet row, int column) throws SQLException;

    /** Binds a value to a plain {@code ?} that stands for a column of this type. */
    void bind(PreparedStatement statement, int parameter, @Nullable Object value) throws SQLException;
}
