package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.spi.backend.Capabilities;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.Transaction;
import dev.loadstar.type.Column;
import java.util.List;

/** The warehouse, for work whose next statement depends on what the last one found. */
public interface Workspace {
    Dialect dialect();

    Capabilities capabilities();

    /** A name for a work table, which is dropped when the work ends. */
    String newTable();

    /** Returns the number of rows that it changed. */
    long execute(SqlStatement statement);

    /** The rows of a query whose columns are all integers. NULL counts as 0. */
    List<List<Long>> numbers(Sql query, int columns);

    default long number(Sql query) {
        return numbers(query, 1).get(0).get(0);
    }

    boolean exists(String table);

    /** See {@link Transaction#pieces}. */
    List<Sql> pieces(String table);

    /** See {@link Transaction#update}. */
    long update(SqlStatement update, Sql condition);

    /** Deletes rows of a table that is not of the star. */
    void delete(String table, Sql condition);

    /** Gives a table an index on some columns, unless it has that already. */
    void index(String table, List<Column> columns);
}
