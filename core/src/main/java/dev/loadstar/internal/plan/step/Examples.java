package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import java.util.List;

/**
 * A few rows to show in a message.
 *
 * @param grouping how many of the first columns tell which rows belong together
 * @param always how many of the first columns are shown in any case; a later one is shown if it differs within a group
 */
public record Examples(Sql query, List<Column> columns, int grouping, int always) {
    public static final int MOST = 5;

    public static Examples of(Sql query, List<Column> columns) {
        return new Examples(query, columns, 0, columns.size());
    }

    /** The first rows of a FROM clause, in some order. */
    public static Examples first(Sql from, List<Sql> values, List<Column> columns, Sql order) {
        Sql query = Sql.of("select {values} {from} order by {order} limit {most}")
                .with("values", values)
                .with("from", from)
                .with("order", order)
                .with("most", MOST);
        return of(query, columns);
    }

    /** The first rows that a query gives. */
    public static Examples first(Sql query, List<Column> columns) {
        return of(Sql.of("{} limit {}", query, Sql.number(MOST)), columns);
    }
}
