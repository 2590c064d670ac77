package dev.loadstar.internal.plan.check;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Node;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Workspace;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Optional;

/** The queries of the built-in checks that look at all rows of a table, in forms that an index answers. */
record IndexedChecks(Workspace work, Node node) {
    /** Empty for a check that has no such form. */
    Optional<Sql> query(Check.Form form) {
        if (form instanceof Check.NoGaps gaps) {
            return node.lookups().stream()
                    .filter(role -> role.role().equals(gaps.role()))
                    .findFirst()
                    .map(this::days);
        }
        return form instanceof Check.Fresh fresh
                        && fresh.value() instanceof Reference column
                        && node.table().columnNames().contains(column.column())
                ? Optional.of(newest(node.table().column(column.column())))
                : Optional.empty();
    }

    /** A subquery with a limit is run for each day, and is not made a join. */
    private Sql days(Lookup role) {
        work.index(node.tableName(), List.of(role.column()));
        Sql day = Sql.column("d", role.dimension().keyColumn());
        List<Sql> found = Lists.map(
                work.pieces(node.tableName()),
                piece -> Sql.of("(select 1 from {piece} t where {key} = {day} limit 1) is not null")
                        .with("piece", piece)
                        .with("key", Sql.column("t", role.keyColumn()))
                        .with("day", day));
        return Sql.of("select {day} from {calendar} d where {day} <> {unknown} and {found} order by 1")
                .with("day", day)
                .with("calendar", role.dimension().table())
                .with("unknown", Dimension.UNKNOWN)
                .with("found", Clauses.any(found));
    }

    private Sql newest(Column column) {
        work.index(node.tableName(), List.of(column));
        Sql isCurrent =
                node.table().columns().contains(Table.UNTIL) ? Sql.raw("coalesce(t._until, 0) = 0") : Clauses.ALWAYS;
        List<Sql> each = Lists.map(
                work.pieces(node.tableName()),
                piece -> Sql.of(
                                "select * from (select {value} as newest from {piece} t where {value} is not null and {is_current} order by 1 desc limit 1) t")
                        .with("value", Sql.column("t", column.name()))
                        .with("piece", piece)
                        .with("is_current", isCurrent));
        return Sql.of("select max(t.newest) from ({}) t", Sql.join("\nunion all ", each));
    }
}
