package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;

/** A query that gives keys as {@code _k1...}, each with its number of rows as {@code _copies}. */
public record KeyCounts(Sql query, int width) {
    private static final int MOST_SHOWN = 10;

    /** Takes a key's values, and what follows FROM. */
    public static KeyCounts of(List<Sql> key, Sql rows) {
        List<String> names = Clauses.numbered("k", key.size());
        Sql grouping = Sql.list(Clauses.columns("t", names));
        return new KeyCounts(
                Sql.of(
                        "select {}, count(*) as _copies\nfrom (select {} from {}) t\ngroup by {}",
                        grouping,
                        Clauses.aliased(key, names),
                        rows,
                        grouping),
                key.size());
    }

    public Sql rows() {
        return Sql.of("select sum(o._copies) from ({}) o", query);
    }

    public Examples commonest(SqlContext writer, List<Column> key) {
        Sql first = Sql.of(
                "select * from ({}) o order by o._copies desc, {} limit {}",
                query,
                writer.ascending(Clauses.columns("o", Clauses.numbered("k", width))),
                Sql.number(MOST_SHOWN));
        return Examples.of(first, Lists.concat(key, List.of(new Column("rows", Type.INTEGER))));
    }
}
