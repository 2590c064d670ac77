package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.List;

/** Refuses to discard versions that staging cannot give again. */
public record HistoryLoss(SqlContext context, Table stored, HistoryChange change) {
    public Step byRebuild() {
        return refuse(
                "--rebuild would discard history that its source cannot give again:",
                Sql.raw("l.derived <> 1"),
                "Build without --rebuild to keep it, or add --allow-loss to let it go.");
    }

    public Step byLatest() {
        return refuse(
                "`latest` is new or has changed. The stored versions were dated another way, so this build would discard history that its source cannot give again:",
                Sql.of("l.derived not in (1, {})", Sql.number(HistorySql.PRESENCE)),
                "Restore `latest` to keep it, or add --allow-loss to work the versions out anew from the rows that the source has now.");
    }

    /** Without their moments, the versions of each member that the source has are worked out from its rows alone. */
    public Step forgetDates() {
        return Observations.forget(context, stored.name(), Sql.of("derived <> {}", Sql.number(HistorySql.PRESENCE)));
    }

    /** Refuses the observations l that meet {@code isUnstaged}, since no staged row can give them again. */
    private Step refuse(String headline, Sql isUnstaged, String advice) {
        List<Column> shown = Lists.concat(Lists.map(stored.naturalKey(), stored::column), List.of(Table.VALID_TO));
        Sql unstaged = Sql.of(" and exists (select 1 from {log} l where l.\"table\" = {name} and {is_unstaged})")
                .with("log", ControlTable.OBSERVATIONS.table())
                .with("name", context.text(stored.name()))
                .with("is_unstaged", isUnstaged);
        Sql closed = Sql.of(
                "from {} d where not d.is_current{}",
                Sql.table(stored.name()),
                change.isRepeatable() ? unstaged : Sql.EMPTY);
        return Offenders.rows(closed, "d", shown).refuse(stored.name() + ": " + headline, "earlier version", advice);
    }
}
