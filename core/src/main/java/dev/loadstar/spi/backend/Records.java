package dev.loadstar.spi.backend;

import dev.loadstar.type.Column;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows of control tables. A query may not see these changes until they are committed. */
public interface Records {
    /** The first column is the key: no row that was committed earlier, and that stays, has the same value in it. */
    void insert(String table, List<Column> columns, List<@Nullable Object[]> rows) throws SQLException;

    /** Deletes the rows that have one of the values in a column. */
    void delete(String table, Column column, List<Object> values) throws SQLException;
}
