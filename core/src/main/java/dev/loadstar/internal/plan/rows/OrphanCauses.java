package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.plan.dimension.NearMisses;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Why a role's orphans have no member, where that is easy to miss: a rule removes it, or it is spelt a little differently.
 *
 * @param orphans their keys, in the types of the dimension's
 */
record OrphanCauses(SqlContext context, String table, String role, Dimension.Minted dimension, KeyCounts orphans) {
    boolean mayExist() {
        return keyUnderRules().isPresent() || new NearMisses(context, dimension).mayExist();
    }

    /** The refusal of these orphans, with the causes in its message. */
    Step explain(Search refusal) {
        return Step.ifAny(refusal.count(), withWorkTables(List.of(refusal.explainedBy(causes("The")))));
    }

    List<Step> warn() {
        return withWorkTables(causes(table + ": in the role '" + role + "', the"));
    }

    private List<Step> withWorkTables(List<Search> searches) {
        return Lists.concat(
                context.createWork(unfound(), orphans.query(), Clauses.keyColumns(dimension.naturalKey())),
                keyUnderRules().map(this::findRules).orElse(List.of()),
                searches,
                keyUnderRules().isPresent() ? List.of(context.dropWork(ruled())) : List.of(),
                List.of(context.dropWork(unfound())));
    }

    private List<Search> causes(String opening) {
        List<Search> causes = new ArrayList<>();
        String name = dimension.tableName();
        if (keyUnderRules().isPresent()) {
            String headline = opening + " member is in the source of " + name + ", but a rule removes it, for";
            Sql filtered = Sql.of("from {} o", Sql.table(ruled()));
            causes.add(offenders(filtered, List.of(Sql.raw("o._rule")), List.of(new Column("rule", Type.TEXT)))
                    .warn(headline, "row", "If these rows should have their member, change that rule."));
        }
        NearMisses near = new NearMisses(context, dimension);
        if (near.mayExist()) {
            String headline = opening + " key differs from a member of " + name + " only by letter case or spaces, in";
            Sql misspelt = Sql.of("from {} o {}", Sql.table(unfound()), near.join("o", orphans.names()));
            causes.add(offenders(misspelt, near.shown(), near.columns()).warn(headline, "row", NearMisses.ADVICE));
        }
        return causes;
    }

    /** The rows behind some of the keys o, each key shown with the values that explain it. */
    private Offenders offenders(Sql from, List<Sql> values, List<Column> columns) {
        Examples commonest = Examples.first(
                from,
                Lists.concat(orphans.key("o"), values, List.of(Sql.raw("o._copies"))),
                Lists.concat(dimension.naturalKey(), columns, List.of(new Column("rows", Type.INTEGER))),
                Sql.of("o._copies desc, {}", context.ascending(orphans.key("o"))));
        return new Offenders(Sql.of("select sum(o._copies) {}", from), commonest);
    }

    /** Applies the dimension's rules to its source again, and keeps the orphans whose rows all fail one. */
    private List<Step> findRules(Map<String, Sql> key) {
        InputRows input = InputRows.whole(dimension.readsEveryVersion(), 0);
        RowPipeline rows = new RowPipeline(
                context.aside(), dimension.tableName(), dimension.pipeline(), input, dimension.columns());
        List<Type> types = Lists.map(dimension.naturalKey(), Column::type);
        Sql same = Clauses.equal(context.operands(orphans.key("t"), types), context.operands(orphans.key("o"), types));
        Sql ruled = Sql.of("""
                select {key}, o._copies, min(t._rule) as _rule
                from (select {values}, {failed_rule} as _rule {rows}) t join {unfound} o on {same}
                group by {key}, o._copies having count(t._rule) = count(*)""")
                .with("key", orphans.key("o"))
                .with("values", Clauses.aliased(List.copyOf(key.values()), orphans.names()))
                .with("failed_rule", rows.filters().failedRule())
                .with("rows", rows.beforeRules())
                .with("unfound", Sql.table(unfound()))
                .with("same", same);
        return Lists.concat(rows.prepare(), context.createWork(ruled(), ruled), rows.cleanUp());
    }

    private Optional<Map<String, Sql>> keyUnderRules() {
        return dimension.pipeline().rules().isEmpty() ? Optional.empty() : Lenient.key(context, dimension);
    }

    private String ruled() {
        return context.workTable("ruled");
    }

    private String unfound() {
        return context.workTable("unfound");
    }
}
