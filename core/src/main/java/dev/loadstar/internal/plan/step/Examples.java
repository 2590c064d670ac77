package dev.loadstar.internal.plan.step;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Optional;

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

    /** Refuses a change of the model for the rows d that a FROM clause gives, and shows some columns of the first. */
    public static Step refuse(Sql from, List<Column> shown, String headline, String noun, String advice) {
        Sql columns =
                Sql.list(Clauses.columns("d", shown.stream().map(Column::name).toList()));
        Sql first = Sql.of("select {} {} order by {} limit {}", columns, from, columns, Sql.number(MOST));
        return new Search(
                Sql.of("select count(*) {}", from), headline, noun, of(first, shown), advice, Optional.of(Fault.MODEL));
    }
}
