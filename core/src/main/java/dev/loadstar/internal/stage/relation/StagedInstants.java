package dev.loadstar.internal.stage.relation;

import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.support.Statements;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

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
            Set<String> columns = session.call(open -> Statements.columns(open, table.toString()))
                    .keySet();
            for (String column : columns) {
                String hidden = Offsets.columnOf(column).name();
                if (columns.contains(hidden)) {
                    cells.add(
                            Sql.of("select {time} as moment, {offset} as kept from {table} where {offset} is not null")
                                    .with("time", Sql.name(column))
                                    .with("offset", Sql.name(hidden))
                                    .with("table", table));
                }
            }
        }
        return cells.isEmpty()
                ? Optional.empty()
                : Optional.of(Sql.of(
                        "select c.moment, case when min(c.kept) = max(c.kept) then min(c.kept) end as kept\nfrom ({}) c group by c.moment",
                        Sql.join("\nunion all ", cells)));
    }
}
