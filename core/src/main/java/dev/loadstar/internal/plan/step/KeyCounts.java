package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;

/** A query that gives keys as {@code _k1...}, each with its number of rows as {@code _copies}. */
public record KeyCounts(Sql query, int width) {
    private static final int MOST_SHOWN = 10;

    /** Counts each value of a key among {@code rows}, which is a FROM and a WHERE clause. */
    public static KeyCounts of(List<Sql> key, Sql rows) {
        List<String> names = Clauses.keyNames(key.size());
        Sql query = Sql.of("""
                select {key}, count(*) as _copies
                from (select {values} {rows}) t
                group by {key}""")
                .with("key", Clauses.columns("t", names))
                .with("values", Clauses.aliased(key, names))
                .with("rows", rows);
        return new KeyCounts(query, key.size());
    }

    /** The keys that more than one row has. Takes what follows FROM. */
    public static KeyCounts repeated(List<Sql> key, Sql from) {
        Sql query = Sql.of("select {values}, count(*) as _copies from {from} group by {key} having count(*) > 1")
                .with("values", Clauses.aliased(key, Clauses.keyNames(key.size())))
                .with("from", from)
                .with("key", key);
        return new KeyCounts(query, key.size());
    }

    public List<String> names() {
        return Clauses.keyNames(width);
    }

    /** The key's columns, where the query has an alias. */
    public List<Sql> key(String alias) {
        return Clauses.columns(alias, names());
    }

    /** The rows that have these keys, shown by the commonest keys. */
    public Offenders offenders(SqlContext context, List<Column> key) {
        Sql commonest = Sql.of("select * from ({keys}) o order by o._copies desc, {order} limit {most}")
                .with("keys", query)
                .with("order", context.ascending(key("o")))
                .with("most", MOST_SHOWN);
        return new Offenders(
                Sql.of("select sum(o._copies) from ({}) o", query),
                Examples.of(commonest, Lists.concat(key, List.of(new Column("rows", Type.INTEGER)))));
    }
}
