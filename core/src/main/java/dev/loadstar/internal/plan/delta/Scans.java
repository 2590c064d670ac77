package dev.loadstar.internal.plan.delta;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Sizes;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of a tree's tables, as they are now or as they were before their changes. */
final class Scans {
    private final Inputs inputs;
    private final boolean before;
    private final Map<String, Long> read = new HashMap<>();

    Scans(Inputs inputs, boolean before) {
        this.inputs = inputs;
        this.before = before;
    }

    /** By table, the most rows that were taken from it at once. */
    Map<String, Long> read() {
        return read;
    }

    /** Staged rows are always sought, since the ledger counts those that are read. */
    boolean isReadWhole(Rel.Scan scan) {
        StoredTable table = inputs.get(scan.table());
        return table.table().kind() != Table.Kind.STAGING && Sizes.isSmall(table.size());
    }

    Rel all(Rel.Scan scan) {
        StoredTable table = inputs.get(scan.table());
        note(table, table.size());
        Map<String, Reference> columns = WorkTables.named(scan.columns());
        if (scan.table().equals(TableNames.BATCHES)) {
            // Rows that have gone are joined to it at either time.
            return WorkTables.given(inputs.everyBatch(), columns);
        }
        if (!before || table.change().isEmpty()) {
            return scan;
        }
        Sql kept = Sql.of("(select * from {} t where {})", Sql.table(scan.table()), isThere(table));
        return WorkTables.union(
                scan.columns(),
                Lists.map(
                        Lists.concat(List.of(kept), table.change().removed()),
                        rows -> WorkTables.given(rows, columns)));
    }

    /** The places of the values by which its rows are looked up. None, if it is read whole. */
    List<Integer> soughtBy(Rel.Scan scan, Keys keys) {
        List<Integer> usable = keys.places(new Probe(inputs.work(), inputs.get(scan.table()))::takes);
        List<Integer> places = isReadWhole(scan) ? List.of() : usable;
        return places.subList(0, Math.min(places.size(), Probe.MOST_COLUMNS));
    }

    Rel with(Rel.Scan scan, Keys keys) {
        StoredTable table = inputs.get(scan.table());
        Probe probe = new Probe(inputs.work(), table);
        List<String> names = Lists.map(scan.columns(), Reference::column);
        Sql rows = probe.rows(names, keys, isThere(table));
        if (before && !table.change().removed().isEmpty()) {
            rows = Sql.of("{}\nunion all {}", rows, probe.among(table.change().removed(), names, keys, Clauses.ALWAYS));
        }
        WorkTables.Kept kept =
                inputs.tables().kept(inputs.tables().create(rows, List.of()), WorkTables.named(scan.columns()));
        note(table, kept.size());
        return kept.rows();
    }

    /** Whether the table's row t was there at the time. */
    private Sql isThere(StoredTable table) {
        return before && !table.change().added().isEmpty()
                ? Sql.of("{} = 0", Clauses.flag(table.change().isAdded().orElseThrow(TooWide::new)))
                : Clauses.ALWAYS;
    }

    private void note(StoredTable table, long rows) {
        inputs.requireFew(rows);
        read.merge(table.name(), rows, Math::max);
    }
}
