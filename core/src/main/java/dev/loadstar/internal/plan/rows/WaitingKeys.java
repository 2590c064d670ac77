package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import java.util.List;

/** The keys that a dimension's roles looked up and did not find, each with the number of rows that wait for its member. */
public record WaitingKeys(SqlContext context, String table) {
    /** The keys as {@code entry}, with their rows as {@code waiting}. Loads may meet the same rows again, so counts do not add up. */
    public Sql query() {
        return Sql.of(
                        "select {key} as entry, max(w.\"rows\") as waiting from {waiting} w where w.\"table\" = {name} group by 1")
                .with("key", context.textOperand(Sql.column("w", "key")))
                .with("waiting", ControlTable.WAITING.table())
                .with("name", context.text(table));
    }

    /** Notes the keys of a table of {@code _key} and {@code _copies}, skipping keys that are recorded with at least that many rows. */
    List<Step> add(Sql keys) {
        Sql select = Sql.of("""
                select {name}, f._key, f._copies from {keys} f
                left join ({waiting}) p on p.entry = {key}
                where coalesce(p.waiting, 0) < f._copies""")
                .with("name", context.text(table))
                .with("keys", keys)
                .with("waiting", query())
                .with("key", context.textOperand(Sql.column("f", "_key")));
        return Lists.concat(
                List.of(context.insert(ControlTable.WAITING, select)), context.analyze(ControlTable.WAITING.name()));
    }
}
