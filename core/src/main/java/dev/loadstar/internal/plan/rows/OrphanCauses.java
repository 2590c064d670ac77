package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.scope.LoadScope;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Why a role's orphans have no member, where that is easy to miss: a rule removes it, or it is spelt a little differently.
 *
 * @param orphans their keys, in the types of the dimension's
 */
record OrphanCauses(SqlContext writer, String table, String role, Dimension.Minted dimension, KeyCounts orphans) {
    boolean mayExist() {
        return keyUnderRules().isPresent() || new NearMisses(writer, dimension).mayExist();
    }

    /** The refusal of these orphans, with the causes in its message. */
    Step explain(Search refusal) {
        return Step.ifAny(refusal.count(), around(List.of(refusal.explainedBy(causes("The")))));
    }

    List<Step> warn() {
        return around(List.copyOf(causes(table + ": in the role '" + role + "', the")));
    }

    private List<Step> around(List<Step> searches) {
        return Lists.concat(
                writer.createWork(work(), orphans.query(), soughtColumns()),
                findRules(),
                searches,
                keyUnderRules().map(any -> writer.dropWork(ruled())).stream().toList(),
                List.of(writer.dropWork(work())));
    }

    private List<Search> causes(String opening) {
        List<Search> causes = new ArrayList<>();
        String name = dimension.table().name();
        List<String> key = Clauses.numbered("k", orphans.width());
        if (keyUnderRules().isPresent()) {
            Sql filtered = Sql.of("from {} o", Sql.table(ruled()));
            causes.add(find(
                    opening + " member is in the source of " + name + ", but a rule removes it, for",
                    filtered,
                    List.of(Sql.raw("o._rule")),
                    List.of(new Column("rule", Type.TEXT)),
                    "If these rows should have their member, change that rule."));
        }
        NearMisses near = new NearMisses(writer, dimension);
        if (near.mayExist()) {
            causes.add(find(
                    opening + " key differs from a member of " + name + " only by letter case or spaces, in",
                    Sql.of("from {} o {}", Sql.table(work()), near.join("o", key)),
                    near.shown(),
                    near.columns(),
                    NearMisses.ADVICE));
        }
        return causes;
    }

    private Search find(String headline, Sql from, List<Sql> shown, List<Column> columns, String advice) {
        List<Sql> key = Clauses.columns("o", Clauses.numbered("k", orphans.width()));
        Sql examples = Sql.of(
                "select {}, {}, o._copies {} order by o._copies desc, {} limit {}",
                Sql.list(key),
                Sql.list(shown),
                from,
                writer.ascending(key),
                Sql.number(Examples.MOST));
        return new Search(
                Sql.of("select sum(o._copies) {}", from),
                headline,
                "row",
                Examples.of(
                        examples,
                        Lists.concat(dimension.naturalKey(), columns, List.of(new Column("rows", Type.INTEGER)))),
                advice,
                Optional.empty());
    }

    /** Takes the dimension's source through its rules again, and keeps the orphans whose rows all fail one. */
    private List<Step> findRules() {
        Optional<Map<String, Sql>> key = keyUnderRules();
        if (key.isEmpty()) {
            return List.of();
        }
        RowPipeline rows = new RowPipeline(
                writer.aside(),
                dimension.table().name(),
                dimension.pipeline(),
                InputRows.of(LoadScope.ALL, dimension.upkeep().isDated(), 0),
                dimension.columns());
        List<String> parts = Clauses.numbered("k", orphans.width());
        List<Sql> sought = Clauses.columns("o", parts);
        List<Sql> values = dimension.naturalKey().stream()
                .map(part -> Objects.requireNonNull(key.get().get(part.name())))
                .toList();
        Sql same = Clauses.all(IntStream.range(0, parts.size())
                .mapToObj(i -> Sql.of(
                        "{} = {}",
                        writer.dialect()
                                .inListOperand(
                                        Sql.column("t", parts.get(i)),
                                        dimension.naturalKey().get(i).type()),
                        writer.dialect()
                                .inListOperand(
                                        sought.get(i),
                                        dimension.naturalKey().get(i).type())))
                .toList());
        Sql ruled = Sql.of(
                """
                select {}, o._copies, min(t._rule) as _rule
                from (select {}, {} as _rule from {} where {}) t join {} o on {}
                group by {}, o._copies having count(t._rule) = count(*)""",
                Sql.list(sought),
                Clauses.aliased(values, parts),
                rows.gates().failedRule(),
                rows.from(),
                rows.reachesRules(),
                Sql.table(work()),
                same,
                Sql.list(sought));
        return Lists.concat(rows.prepare(), writer.createWork(ruled(), ruled), rows.cleanUp());
    }

    private Optional<Map<String, Sql>> keyUnderRules() {
        return dimension.pipeline().rules().isEmpty() ? Optional.empty() : DroppedKeys.keyOfAnyRow(writer, dimension);
    }

    private List<Column> soughtColumns() {
        List<String> names = Clauses.numbered("k", orphans.width());
        return IntStream.range(0, names.size())
                .mapToObj(i ->
                        new Column(names.get(i), dimension.naturalKey().get(i).type()))
                .toList();
    }

    private String ruled() {
        return writer.workTable("ruled");
    }

    private String work() {
        return writer.workTable("unfound");
    }
}
