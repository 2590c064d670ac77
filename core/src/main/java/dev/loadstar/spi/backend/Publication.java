package dev.loadstar.spi.backend;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import java.sql.SQLException;
import java.util.Optional;

/** One build's changes to the star, which readers see all at once or never. */
public interface Publication extends AutoCloseable {
    /** Deletes the rows that meet a condition, or all of them. The rows that refer to them have been deleted first. */
    void delete(Table table, Optional<Sql> condition) throws SQLException;

    /**
     * Adds the rows of a query that gives all of the table's columns in order. A fact is appended to once a run.
     *
     * @return the number of rows added
     */
    long append(Table table, Sql select) throws SQLException;

    /** Whether the rows that were appended to a fact kept the {@code _run} that they were given. */
    default boolean marksRun(Table fact) {
        return true;
    }

    /** Shows the changes to readers. */
    void commit() throws SQLException;

    /** Abandons the changes, unless they were committed. */
    @Override
    void close() throws SQLException;
}
