package dev.loadstar.spi.backend;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A connection's uncommitted work. The next one starts when this one ends. */
public interface Transaction extends AutoCloseable {
    /** Tables whose names start so are no part of a warehouse: a commit publishes none of them, and keeps them. */
    String WORK = "loadstar_work_";

    /** Present if it works on copies of the tables. */
    default Optional<ShadowedChanges> shadowed() {
        return Optional.empty();
    }

    /** Notes one of loadstar's tables that was created on the connection itself, as by a migrator. */
    default void created(String table) throws SQLException {}

    /** A query that sees this transaction's changes. */
    String render(Sql query) throws SQLException;

    /** The same for a query that a user wrote. */
    String redirect(String query) throws SQLException;

    /** Runs a statement, and returns the number of rows that it changed. */
    long execute(SqlStatement statement) throws SQLException;

    /** Deletes the rows that meet a condition, or all of them. */
    void delete(String table, Optional<Sql> condition) throws SQLException;

    /** Runs an UPDATE that changes only rows which meet a condition, and returns their number. */
    default long update(SqlStatement update, Sql condition) throws SQLException {
        return execute(update);
    }

    /** Runs a CREATE INDEX. It changes no row, so it may take effect before the commit. */
    default void index(SqlStatement create) throws SQLException {
        execute(create);
    }

    /** Tables or views that have a table's rows between them, and through each of which the engine can use its indexes. */
    default List<Sql> pieces(String table) throws SQLException {
        return List.of(Sql.table(table));
    }

    /** The name under which a loader can add rows to a table. */
    String addTo(String table) throws SQLException;

    /** The name under which another tool can create a table, or read and change it. */
    String handOver(String table) throws SQLException;

    /** The names of the tables and views. */
    Set<String> relations() throws SQLException;

    /** The rows of the control tables that are written one by one. */
    Records records();

    /** Starts one run's changes to the star, which are committed through the result. */
    Publication publish(long run, PublishedTables star) throws SQLException;

    void commit() throws SQLException;

    void rollback() throws SQLException;

    /** Rolls back, and leaves the connection in auto-commit mode. */
    @Override
    void close() throws SQLException;
}
