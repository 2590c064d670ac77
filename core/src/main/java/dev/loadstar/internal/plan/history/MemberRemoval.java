package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.plan.rows.KeptKeys;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Takes rows out of a dimension. That is a shift, so the tables that point at it are loaded whole in the same build.
 *
 * @param referrers the dimensions that point at it, and the facts that do and still have rows
 */
public record MemberRemoval(SqlContext writer, Dimension.Minted dimension, List<Table> referrers) {
    public static final List<Column> KEY = List.of(new Column("_key", Type.INTEGER));

    /** Takes a work table of their surrogate keys, in the column {@link #KEY}. */
    public Step of(String going) {
        KeptKeys kept = new KeptKeys(writer, dimension);
        Table table = dimension.table();
        Sql keys = Sql.of("select g._key from {} g", Sql.table(going));
        List<Step> steps = new ArrayList<>(List.of(kept.keep(going)));
        for (Table referrer : referrers) {
            if (referrer.kind() == Table.Kind.FACT) {
                steps.add(new Write.Delete(referrer, Optional.empty()));
            } else {
                referrer.references().stream()
                        .filter(role -> role.table().equals(table.name()))
                        .forEach(role -> steps.addAll(kept.release(referrer, role, going)));
            }
        }
        if (dimension.upkeep().history().isPresent()) {
            steps.add(Observations.forget(writer, table.name(), Sql.of("version in ({})", keys)));
        }
        steps.add(new Write.Delete(table, Optional.of(Sql.of("{} in ({})", Sql.name(dimension.keyColumn()), keys))));
        steps.add(Count.Counter.SHIFTED.of(Clauses.countOf(keys)));
        return Step.ifAny(Clauses.countOf(keys), steps);
    }
}
