package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.plan.bridge.Weights;
import dev.loadstar.internal.plan.load.FactSteps;
import dev.loadstar.internal.plan.reach.FactPart;
import dev.loadstar.internal.plan.reach.ManyVersions;
import dev.loadstar.internal.plan.rows.Lookups;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.Published.Basis;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Optional;

/** A fact is loaded by deleting the rows of its scope, and inserting them again. */
record FactPlanner(Fact node) implements NodePlanner {
    @Override
    public Basis basis(DefinitionFingerprints fingerprints) {
        return fingerprints.of(node);
    }

    @Override
    public void plan(PlanBuilder plan) {
        if (plan.scopes.isWhole(node) && !plan.schema.creates(node.tableName())) {
            plan.oldFacts.add(new Write.Delete(node.table(), Optional.empty()));
        }
        boolean changed = plan.scopes.mayChange(node);
        if (changed) {
            FactSteps whole = new FactSteps(plan.sql(), node, plan.input(node));
            plan.loads.add(PlanBuilder.loading(
                    node,
                    Lists.concat(
                            List.of(plan.scopes.isWhole(node) ? whole(plan, whole) : part(plan)),
                            node.table().kind() == Table.Kind.BRIDGE
                                    ? List.of(new Weights(plan.sql(), node).step())
                                    : List.of()),
                    whole.suspects()));
        }
        Basis basis = basis(plan.fingerprints);
        plan.loads.add(PlanBuilder.checking(node, plan.declaredChecks(node, basis, changed)));
        plan.finish(node, basis);
    }

    /** The fact was emptied before the migration. */
    private Step whole(PlanBuilder plan, FactSteps steps) {
        SqlContext sql = plan.sql();
        return new Step.Later(PartLoad.words(plan, node), steps::load, loading -> loadWhole(plan, sql, loading));
    }

    private void loadWhole(PlanBuilder plan, SqlContext sql, Loading loading) {
        loading.run(new FactSteps(ManyVersions.forLookups(loading, sql, node), node, plan.input(node)).load());
    }

    private Step part(PlanBuilder plan) {
        SqlContext sql = plan.sql();
        PartLoad load = new PartLoad(plan, sql, node);
        String added = sql.workTable("added");
        return new Step.Later(
                PartLoad.words(plan, node),
                () -> new FactSteps(sql, node, load.preview())
                        .load(added, new TableChange(List.of(Sql.table(added)), List.of(), 0, Optional.empty())),
                loading -> load.run(
                        loading,
                        () -> {
                            loading.record(node.tableName(), Optional.of(TableChange.NONE));
                            loading.run(List.of(Lookups.recordDimensionState(node.lookups())));
                        },
                        reach -> {
                            FactPart part = FactPart.of(node, reach);
                            return () ->
                                    part.load(loading, ManyVersions.forLookups(loading, sql, node), plan.input(node));
                        },
                        () -> {
                            loading.record(node.tableName(), Optional.empty());
                            loading.run(List.of(Write.deleteAll(node.table())));
                            loadWhole(plan, sql, loading);
                        }));
    }
}
