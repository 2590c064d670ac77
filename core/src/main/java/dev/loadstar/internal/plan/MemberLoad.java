package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.graph.Node;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.dimension.KeptKeys;
import dev.loadstar.internal.plan.reach.DimensionEnd;
import dev.loadstar.internal.plan.reach.DimensionPart;
import dev.loadstar.internal.plan.reach.ManyVersions;
import dev.loadstar.internal.plan.rows.Lookups;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Runs a dimension's load for all members or for a part, and records what it changed for the tables that follow it. */
record MemberLoad(PlanBuilder plan, SqlContext sql, Dimension.Minted node) {
    /** Takes the steps of a load of some input. */
    List<Step> steps(Function<InputRows, List<Step>> load) {
        List<String> words = PartLoad.words(plan, node);
        if (plan.scopes.isWhole(node)) {
            return Lists.concat(
                    List.of(new Step.Later(words, List::of, this::beginWhole)), load.apply(plan.input(node)));
        }
        PartLoad part = new PartLoad(plan, sql, node);
        return List.of(new Step.Later(words, () -> load.apply(part.preview()), loading -> {
            part.run(
                    loading,
                    () -> {
                        loading.record(node.tableName(), Optional.of(TableChange.NONE));
                        loading.run(List.of(Lookups.recordDimensionState(node.lookups())));
                    },
                    reach -> {
                        DimensionPart members = DimensionPart.of(node, reach);
                        return () -> members.load(
                                loading, sql, load.apply(plan.input(node).only(members.input())));
                    },
                    () -> {
                        beginWhole(loading);
                        loading.run(load.apply(plan.input(node)));
                    });
            if (plan.scopes.needsRepair(node)) {
                // The repair may have removed members too, so the change that the load recorded is not all of it.
                loading.record(node.tableName(), Optional.empty());
                loading.run(List.of(new DimensionSql(sql, node).size()));
            }
        }));
    }

    /** Keeps a copy to compare with, if some table can then spare itself a whole load. */
    private void beginWhole(Loading loading) {
        ManyVersions.forget(loading, node);
        List<String> columns = watchedColumns();
        boolean isUntouched = isSettled(node, loading)
                && Lists.map(node.lookups(), Lookup::dimension).stream().allMatch(parent -> isSettled(parent, loading));
        if (!columns.isEmpty() && isUntouched) {
            String copy = new WorkTables(loading.workspace())
                    .create(Sql.of("select {} from {}", Sql.names(columns), Sql.table(node.tableName())), List.of());
            loading.record(
                    node.tableName(),
                    Optional.of(TableChange.between(
                            copy,
                            node.tableName(),
                            loading.state(node.tableName()).rows())));
        }
    }

    /** Whether this build has so far taken no member from a dimension, and given none back. */
    private boolean isSettled(Dimension dimension, Loading loading) {
        return plan.scopes.restart(dimension).isEmpty()
                && !plan.scopes.needsRepair(dimension)
                && !hasShifted(dimension, loading);
    }

    private boolean hasShifted(Dimension dimension, Loading loading) {
        return plan.state
                        .publishedOf(dimension.tableName())
                        .orElseThrow()
                        .stamp()
                        .shifts()
                != loading.state(dimension.tableName()).stamp().shifts();
    }

    /** A mart may read any of them. A lookup depends only on the keys, the spans and what a role lends. */
    private List<String> watchedColumns() {
        if (plan.star.all(Mart.Typed.class).stream()
                .anyMatch(mart -> mart.reads().contains(node.tableName()))) {
            return node.table().columnNames();
        }
        List<Lookup> roles = plan.star.pointingAt(node.table()).stream()
                .filter(plan.scopes::followsMembers)
                .flatMap(follower -> follower.lookups().stream())
                .filter(role -> role.dimension().equals(node)
                        && (role.at().isPresent()
                                || !role.lent().isEmpty()
                                || KeptKeys.mayExist(node, plan.state.published())))
                .toList();
        List<String> watched = Lists.concat(
                List.of(node.keyColumn(), Table.VALID_FROM.name(), Table.VALID_TO.name()),
                Lists.map(node.naturalKey(), Column::name),
                Lists.flatMap(roles, Lookup::lent));
        return roles.isEmpty() ? List.of() : Lists.filter(node.table().columnNames(), watched::contains);
    }

    /** What follows the facts. Takes the steps for a dimension that was loaded whole. */
    List<Step> end(List<Step> whole) {
        if (plan.scopes.isWhole(node)) {
            return whole;
        }
        List<Table> facts = Lists.filter(
                Lists.map(plan.star.pointingAt(node.table()), Node::table),
                table -> table.kind().isReloaded());
        return List.of(new Step.Later(
                List.of(),
                List::of,
                loading -> loading.changeOf(node.tableName())
                        .or(() -> Optional.of(TableChange.NONE)
                                .filter(any -> !plan.scopes.mayChange(node) && !hasShifted(node, loading)))
                        .filter(change -> !change.isWhole())
                        .ifPresentOrElse(
                                change -> new DimensionEnd(sql, node, facts).run(loading, change),
                                () -> loading.run(whole))));
    }
}
