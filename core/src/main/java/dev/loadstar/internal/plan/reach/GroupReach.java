package dev.loadstar.internal.plan.reach;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Leniency;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Grouping;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.internal.plan.delta.Keys;
import dev.loadstar.internal.plan.delta.Narrowing;
import dev.loadstar.internal.plan.delta.StaleRows;
import dev.loadstar.internal.plan.delta.TooWide;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.rewrite.Pruning;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Widens a grouped fact's reach to whole groups. A group is known by values that both the fact and a row of its input give:
 * the columns that it is grouped by, and its members' natural keys. Where one of these will not do, the others make larger
 * slices of the fact, each of which is redone whole.
 */
record GroupReach(Fact fact, Reach reach) {
    /**
     * One such value.
     *
     * @param column the fact's column that decides it
     */
    private record Part(Expression ofRow, Expression ofFact, Reference column) {}

    /** Adds the other rows of the slices that the reached rows are in or were in, and returns what the fact has of those. */
    StaleRows widen() {
        PipelineTree tree = reach.tree();
        WorkTables tables = reach.tables();
        Rel.Scan stored = tree.inputs().get(fact.tableName()).scan("_fact");
        Map<String, Reference> columns = WorkTables.named(stored.columns());
        List<Part> parts = new ArrayList<>(columnParts(columns));
        Rel groups = stored;
        for (Lookup role : Lists.filter(fact.lookups(), this::tellsGroup)) {
            Rel.Scan members = tree.inputs().get(role.dimension().tableName()).scan("_member_" + role.role());
            Reference pointer = Maps.get(columns, role.keyColumn());
            groups = new Rel.Join(
                    Rel.Join.Kind.LOOKUP,
                    groups,
                    members,
                    List.of(Logic.equal(
                            pointer,
                            Maps.get(
                                    WorkTables.named(members.columns()),
                                    role.dimension().keyColumn()))));
            List<Reference> key = PipelineTree.naturalKey(role.dimension(), members);
            parts.addAll(Lists.generate(key.size(), i -> new Part(probes(role).get(i), key.get(i), pointer)));
        }
        if (parts.isEmpty()) {
            throw new TooWide();
        }
        List<Expression> ofRows = Lists.map(parts, Part::ofRow);
        List<Expression> ofFact = Lists.map(parts, Part::ofFact);
        Keys touched = Keys.of(
                tables,
                Lists.concat(List.of(reach.rows().now(ofRows)), reach.rows().before(ofRows)));
        Rel found = tables.keep(Narrowing.now(tree.inputs())
                        .rows(Pruning.keeping(groups, Lists.concat(ofFact, stored.columns())), touched.over(ofFact)))
                .rows();
        StaleRows stale = StaleRows.of(
                tables,
                fact.table(),
                stored,
                found,
                parts.stream().map(Part::column).distinct().toList());
        // A slice that the fact lacks has no other rows that count, unless a role took its groups away.
        boolean mayLackGroups = fact.lookups().stream()
                .anyMatch(role -> role.followsGrouping()
                        && (role.missing() == Missing.REJECT
                                || reach.movesOf(role).isPresent()));
        if (mayLackGroups || stale.size() > 0) {
            boolean grew = reach.rows()
                    .add(
                            mayLackGroups
                                    ? touched
                                    : Keys.of(tables, found, ofFact).over(ofRows));
            if (grew && !reach.key().isEmpty()) {
                reach.rows()
                        .addBystanders(Keys.complete(
                                tables, reach.rows().now(reach.key()).rows(), reach.key()));
            }
        }
        return stale;
    }

    private List<Part> columnParts(Map<String, Reference> columns) {
        Grouping grouping = fact.grouping().orElseThrow();
        return fact.columns().stream()
                .filter(column -> column.value() instanceof Reference)
                .flatMap(column -> Leniency.of(Instants.detached(grouping.ofRows(column.value()))).stream()
                        .filter(value -> Expressions.aggregates(value).isEmpty()
                                && Lookup.rolesIn(value).isEmpty())
                        .map(value ->
                                new Part(value, Maps.get(columns, column.name()), Maps.get(columns, column.name()))))
                .toList();
    }

    private static List<Expression> probes(Lookup role) {
        return PipelineTree.lenient(role.probes());
    }

    /** Whether a row's natural key tells its member's groups. It does not where rows with other keys share the unknown member. */
    private boolean tellsGroup(Lookup role) {
        if (role.followsGrouping()
                || !role.through().isEmpty()
                || role.probes().stream().anyMatch(probe -> Leniency.of(probe).isEmpty())) {
            return false;
        }
        boolean sharesUnknown = role.missing() == Missing.UNKNOWN
                || (role.probes().size() > 1 && !role.dimension().junk());
        if (!sharesUnknown || reach.before().unknown().getOrDefault(role.role(), 0L) == 0) {
            return true;
        }
        List<Rel.Union.Branch> before = reach.rows().before(probes(role));
        Keys all = Keys.of(reach.tables(), Lists.concat(List.of(reach.rows().now(probes(role))), before));
        return role.missing() == Missing.UNKNOWN
                ? haveMembers(role, all) && before.stream().noneMatch(rows -> mayHaveWaited(role, rows))
                : all.shapes().stream().allMatch(Set::isEmpty);
    }

    private boolean haveMembers(Lookup role, Keys keys) {
        Rel.Scan members =
                reach.tree().inputs().get(role.dimension().tableName()).scan("_member");
        List<Reference> key = PipelineTree.naturalKey(role.dimension(), members);
        Reference surrogate =
                Maps.get(WorkTables.named(members.columns()), role.dimension().keyColumn());
        Rel known =
                new Rel.Filter(members, List.of(Logic.not(Logic.equal(surrogate, Logic.number(Dimension.UNKNOWN)))));
        Rel found = Narrowing.now(reach.tree().inputs()).rows(Pruning.keeping(known, key), keys.over(key));
        return Keys.of(reach.tables(), found, key).size() == keys.size();
    }

    /** Whether one of some earlier rows has a member that may have come only now. */
    private boolean mayHaveWaited(Lookup role, Rel.Union.Branch rows) {
        return reach.movesOf(role)
                .filter(moves -> reach.tables()
                                .count(Keys.of(reach.tables(), moves.rows(), moves.key())
                                        .over(rows.values())
                                        .filter(rows.rows()))
                        > 0)
                .isPresent();
    }
}
