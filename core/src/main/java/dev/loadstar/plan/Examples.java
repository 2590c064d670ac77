package dev.loadstar.plan;

import dev.loadstar.sql.Sql;
import dev.loadstar.type.Column;
import java.util.List;

/**
 * A few rows to show in a message.
 *
 * @param grouping how many of the first columns tell which rows belong together
 * @param always how many of the first columns are shown in any case; a later one is shown if it differs within a group
 */
public record Examples(Sql query, List<Column> columns, int grouping, int always) {
    static final int MOST = 5;

    static Examples of(Sql query, List<Column> columns) {
        return new Examples(query, columns, 0, columns.size());
    }
}
