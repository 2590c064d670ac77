package dev.loadstar.internal.stage.relation;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Gives back to a {@code sql} source's timestamps the offsets that its query left behind in the tables that it read. */
final class StagedInstants {
    private StagedInstants() {}

    /**
     * A query of each local time that these sources have with an offset, as {@code moment} and {@code kept}. That is NULL
     * for a time that they have in both passes of a repeated hour.
     */
    static Optional<Sql> of(Session session, Collection<String> sources) {
        List<Sql> cells = new ArrayList<>();
        for (String source : sources) {
            Sql table = Sql.table(TableNames.staging(source));
            List<String> columns = columnsOf(session, table);
            for (String column : columns) {
                String hidden = Offsets.columnOf(column).name();
                if (columns.contains(hidden)) {
                    cells.add(Sql.of(
                            "select {} as moment, {} as kept from {} where {} is not null",
                            Sql.name(column),
                            Sql.name(hidden),
                            table,
                            Sql.name(hidden)));
                }
            }
        }
        return cells.isEmpty()
                ? Optional.empty()
                : Optional.of(Sql.of(
                        "select c.moment, case when min(c.kept) = max(c.kept) then min(c.kept) end as kept\nfrom ({}) c group by c.moment",
                        Sql.join("\nunion all ", cells)));
    }

    private static List<String> columnsOf(Session session, Sql table) {
        return session.call(connection -> {
            try (Statement statement = Cancellation.statement(connection);
                    ResultSet none = statement.executeQuery(
                            Sql.of("select * from {} limit 0", table).toString())) {
                List<String> columns = new ArrayList<>();
                for (int i = 1; i <= none.getMetaData().getColumnCount(); i++) {
                    columns.add(none.getMetaData().getColumnLabel(i));
                }
                return columns;
            }
        });
    }
}
