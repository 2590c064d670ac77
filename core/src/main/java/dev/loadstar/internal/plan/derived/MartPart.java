package dev.loadstar.internal.plan.derived;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.plan.delta.Differences;
import dev.loadstar.internal.plan.delta.Inputs;
import dev.loadstar.internal.plan.delta.Keys;
import dev.loadstar.internal.plan.delta.ResultChange;
import dev.loadstar.internal.plan.delta.StaleRows;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.TooWide;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.step.Workspace;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.rewrite.Pruning;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The part of a mart that a build redoes.
 *
 * @param fresh the work table of the rows that take the place of the stale ones, if any do
 */
public record MartPart(Table table, StaleRows stale, Optional<String> fresh) {
    /**
     * Throws {@link TooWide} if the mart is better filled anew. It changes no table.
     *
     * @param tables gives each table that the mart reads, with its change
     */
    public static MartPart of(Workspace workspace, Mart.Typed mart, long size, Function<String, StoredTable> tables) {
        WorkTables work = new WorkTables(workspace);
        List<StoredTable> read = Pruning.of(mart.query())
                .nodes()
                .flatMap(node -> node instanceof Rel.Scan scan ? Stream.of(scan.table()) : Stream.empty())
                .distinct()
                .map(tables)
                .toList();
        Inputs inputs = Inputs.of(
                work, read, read.stream().mapToLong(StoredTable::size).max().orElse(0));
        ResultChange result = new ResultChange(inputs, mart.query(), StoredTable.unchanged(mart.table(), size));
        Optional<Rel> difference = result.fromInputs();
        if (difference.isEmpty()) {
            return new MartPart(mart.table(), StaleRows.none(mart.table()), Optional.empty());
        }
        // A mart's rows have no identity, so all that agree with one that goes in some columns are taken out, and the
        // rest put back.
        List<Reference> by = result.soughtBy(List.of());
        Keys keys = Keys.of(work, ResultChange.signed(difference.get(), false), by);
        StaleRows stale = keys.isEmpty()
                ? StaleRows.none(mart.table())
                : StaleRows.of(work, mart.table(), result.scan(), result.stored(keys), by);
        Optional<Rel> left = stale.rows().isEmpty() && keys.isEmpty()
                ? difference
                : Differences.sum(
                        work,
                        result.columns(),
                        Lists.concat(
                                List.of(difference.get()),
                                stale.rows().map(rows -> Differences.weighed(rows.rows(), 1)).stream()
                                        .toList()));
        // A sum of doubles need not come out as it was stored.
        if (left.filter(rows -> !keys.isEmpty() && work.count(ResultChange.signed(rows, false)) > 0)
                .isPresent()) {
            throw new TooWide();
        }
        return new MartPart(
                mart.table(),
                stale,
                left.map(rows ->
                        work.create(work.select(result.copies(rows), WorkTables.named(result.columns())), List.of())));
    }

    public Sql select(String rows) {
        return Sql.of("select {} from {}", Sql.names(table.columnNames()), Sql.table(rows));
    }
}
