package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.plan.history.MemberRemoval;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The natural keys that a dimension's source has, and of which no row loads. They are no members, as in a fresh build. */
public record DroppedKeys(SqlContext writer, Dimension.Minted dimension, RowPipeline rows, Lookups lookups) {
    /**
     * The key of any row, whether or not it passes the rules. A junk dimension's key comes after the rules, which may
     * guard it.
     */
    public static Optional<Map<String, Sql>> keyOfAnyRow(SqlContext writer, Dimension.Minted dimension) {
        Map<String, Sql> key = new LinkedHashMap<>();
        for (Formula part : dimension.key()) {
            (dimension.junk() ? ColumnEdit.withoutFailing(part.value()) : Optional.of(part.value()))
                    .ifPresent(value -> key.put(part.name(), writer.stored(value)));
        }
        return key.size() == dimension.key().size() ? Optional.of(key) : Optional.empty();
    }

    /** Removes their members, if it is given how. */
    public List<Step> steps(Optional<MemberRemoval> removal) {

        Optional<Map<String, Sql>> key = keyOfAnyRow(writer, dimension);
        if (key.isEmpty() || removal.isEmpty()) {
            return List.of();
        }
        String dropped = writer.workTable("dropped");
        Sql names = Sql.list(Clauses.columns("t", List.copyOf(key.get().keySet())));
        Sql keys = Sql.of(
                """
                select {}
                from (select {}, {} as _loads
                      from {}
                      where {}) t
                group by {} having max(t._loads) = 0""",
                names,
                Clauses.aliased(key.get()),
                lookups.escapesRejection(),
                lookups.everyRow(),
                rows.reachesRules(),
                names);
        return Lists.concat(
                writer.createWork(dropped, keys, dimension.naturalKey()),
                remove(dropped, removal.get()),
                List.of(writer.dropWork(dropped)));
    }

    /** An inferred member stays, since a fresh build would infer it too. */
    private List<Step> remove(String dropped, MemberRemoval removal) {
        String going = writer.workTable("going");
        DimensionSql shared = new DimensionSql(writer, dimension);
        Sql members = Sql.of(
                "select {} as _key from {} t join {} d on {}{}",
                Sql.column("d", dimension.keyColumn()),
                Sql.table(dropped),
                Sql.table(dimension.table().name()),
                shared.isMember("d", shared.naturalKey("t")),
                Sql.raw(dimension.upkeep().infers() ? " where not d.is_inferred" : ""));
        return Lists.concat(
                writer.createWork(going, members, MemberRemoval.KEY),
                List.of(removal.of(going), writer.dropWork(going)));
    }
}
