package dev.loadstar.internal.plan.reach;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.internal.plan.delta.Keys;
import dev.loadstar.internal.plan.delta.StaleRows;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.TooWide;
import dev.loadstar.internal.plan.load.FactSteps;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.plan.step.Workspace;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The part of a fact that a build redoes: the rows that go, and those of its input that are loaded in their place. */
public record FactPart(Fact fact, Reach reach, StaleRows stale, InputRows.Part input) {
    /** Throws {@link TooWide} if the fact is better loaded whole. It changes no table. */
    public static FactPart of(Fact fact, Reach reach) {
        StaleRows stale = reach.rows().isEmpty()
                ? StaleRows.none(fact.table())
                : fact.grouping().isPresent() ? new GroupReach(fact, reach).widen() : madeFromReached(fact, reach);
        return new FactPart(fact, reach, stale, reach.asPart());
    }

    /** A row is known by its key if it stores that, and otherwise by its row of the input. */
    private static StaleRows madeFromReached(Fact fact, Reach reach) {
        Optional<List<Formula>> key =
                Fact.storing(fact.columns(), fact.pipeline().key());
        List<Rel.Union.Branch> before =
                reach.rows().before(key.isPresent() ? reach.key() : Lists.map(StoredTable.ROW_ID, Input::reference));
        if (before.isEmpty()) {
            return StaleRows.none(fact.table());
        }
        return StaleRows.with(
                reach.tree().inputs().get(fact.tableName()),
                Keys.of(reach.tables(), Lists.map(before, rows -> Keys.withoutNulls(rows.rows(), rows.values()))),
                key.map(columns -> Lists.map(columns, Formula::name))
                        .orElse(Lists.map(StoredTable.ROW_ID, Column::name)));
    }

    public void load(Loading loading, SqlContext context, InputRows whole) {
        String added = loading.workspace().newTable();
        TableChange emptied = stale.delete(loading);
        List<Sql> rows = List.of(Sql.table(added));
        SqlContext narrowed =
                context.with(new SqlContext.Shortcuts(context.shortcuts().manyVersions(), excerpts()));
        loading.run(new FactSteps(narrowed, fact, whole.only(input))
                .load(added, new TableChange(rows, emptied.removed(), 0, Optional.empty())));
        Optional<Sql> isAdded = Optional.of(Sql.of("t._run = {}", Sql.number(context.run())))
                .filter(any -> loading.marksRun(fact.table()));
        loading.record(
                fact.tableName(),
                Optional.of(new TableChange(
                        rows, emptied.removed(), loading.workspace().number(Clauses.countRows(added)), isAdded)));
    }

    /** A large dimension that is in pieces would be put together for each join, so its members that are looked up are copied out. */
    private Map<String, String> excerpts() {
        Workspace work = reach.tables().workspace();
        Map<String, String> excerpts = new HashMap<>();
        for (Dimension dimension :
                fact.lookups().stream().map(Lookup::dimension).distinct().toList()) {
            StoredTable stored = reach.tree().inputs().get(dimension.tableName());
            List<Lookup> roles =
                    Lists.filter(fact.lookups(), role -> role.dimension().equals(dimension));
            if (dimension instanceof Dimension.Minted
                    && stored.isSought(work)
                    && work.pieces(stored.name()).size() > 1
                    && roles.stream().allMatch(FactPart::isKnownAhead)) {
                TooWide.unless(() -> Keys.of(
                                reach.tables(),
                                Lists.map(roles, role -> reach.rows().now(PipelineTree.lenient(role.probes())))))
                        .ifPresent(keys -> excerpts.put(stored.name(), DimensionPart.copyOf(dimension, stored, keys)));
            }
        }
        return excerpts;
    }

    private static boolean isKnownAhead(Lookup role) {
        return !role.followsGrouping() && role.through().isEmpty() && role.missing() != Missing.INFER;
    }
}
