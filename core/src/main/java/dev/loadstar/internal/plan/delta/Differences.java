package dev.loadstar.internal.plan.delta;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Leniency;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.query.JoinKey;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * How a tree's rows differ after the changes of its tables. A difference has the tree's columns and a {@link #WEIGHT}: how
 * many times a row is there more often than before, or less often.
 */
public final class Differences {
    public static final Reference WEIGHT = new Reference("_difference", "_weight", Type.INTEGER);

    /** Rows are compared by grouping them, and an engine groups by only so much. */
    private static final int MOST_COLUMNS = 200;

    private final Inputs inputs;
    private final WorkTables tables;
    private final Narrowing now;
    private final Narrowing before;

    public Differences(Inputs inputs) {
        this.inputs = inputs;
        tables = inputs.tables();
        now = Narrowing.now(inputs);
        before = Narrowing.before(inputs);
    }

    Narrowing now() {
        return now;
    }

    /** Empty if no row differs. */
    public Optional<Rel> of(Rel rel) {
        if (rel instanceof Rel.Scan scan) {
            return ofTable(scan);
        }
        if (rel instanceof Rel.Filter || rel instanceof Rel.Compute) {
            return of(Rels.inputs(rel).get(0)).map(input -> Rels.mapInputs(rel, any -> input));
        }
        if (rel instanceof Rel.Union union) {
            List<Rel.Union.Branch> changed = Lists.flatMap(
                    union.branches(),
                    branch -> of(branch.rows())
                            .map(rows -> new Rel.Union.Branch(rows, Lists.concat(branch.values(), List.of(WEIGHT))))
                            .stream()
                            .toList());
            return changed.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Rel.Union(Lists.concat(union.columns(), List.of(WEIGHT)), changed));
        }
        if (rel instanceof Rel.Join join) {
            return join.kind() == Rel.Join.Kind.FULL ? ofFullJoin(join) : ofJoin(join);
        }
        if (rel instanceof Rel.Group group) {
            return ofGroups(
                    rel,
                    Lists.flatMap(
                            group.keys().values(),
                            key -> Leniency.of(key).stream().toList()));
        }
        // A limit's rows are one group, and literal rows have no table.
        return Rels.inputs(rel).isEmpty()
                ? Optional.empty()
                : ofGroups(rel, rel instanceof Rel.Window window ? Narrowing.partitionOf(window) : List.of());
    }

    private Optional<Rel> ofTable(Rel.Scan scan) {
        TableChange change = inputs.get(scan.table()).change();
        inputs.requireFew(change.size());
        Map<String, Reference> columns = WorkTables.named(scan.columns());
        List<Rel> added = Lists.map(change.added(), rows -> weighed(WorkTables.given(rows, columns), 1));
        List<Rel> removed = Lists.map(change.removed(), rows -> weighed(WorkTables.given(rows, columns), -1));
        return added.size() == 1 && removed.isEmpty()
                ? Optional.of(added.get(0))
                : sum(tables, scan.columns(), Lists.concat(added, removed));
    }

    /** The groups that hold a changed row are worked out as they are and as they were. */
    private Optional<Rel> ofGroups(Rel rel, List<Expression> key) {
        Rel input = Rels.inputs(rel).get(0);
        return of(input).flatMap(changed -> {
            if (key.isEmpty()) {
                throw new TooWide();
            }
            Keys keys = Keys.of(tables, changed, key);
            return between(rel, time -> Rels.mapInputs(rel, any -> time.rows(input, keys)));
        });
    }

    /** First the left side changes beside the right as it was, and then the right. */
    private Optional<Rel> ofJoin(Rel.Join join) {
        Optional<Rel> left = of(join.left());
        Optional<Rel> right = of(join.right());
        if (left.isPresent() && right.isPresent()) {
            requireAnyPair(join);
        }
        List<Rel> terms = new ArrayList<>();
        left.ifPresent(changed -> terms.add((right.isPresent() ? before : now).withPartners(join, changed)));
        right.ifPresent(changed -> {
            Rel reached = now.partners(changed, JoinKeys.of(join).flipped(), join.left());
            if (join.kind() == Rel.Join.Kind.INNER) {
                terms.add(new Rel.Join(join.kind(), reached, changed, join.on()));
            } else {
                Rel kept = tables.keep(reached).rows();
                terms.add(weighed(now.withPartners(join, kept), 1));
                terms.add(weighed(before.withPartners(join, kept), -1));
            }
        });
        return sum(tables, Rels.columns(join), terms);
    }

    /** On the way, new rows meet old ones that no build would pair, so the condition must not fail on any pair. */
    private static void requireAnyPair(Rel.Join join) {
        Set<Reference> right = Rels.columns(join.right());
        if (join.on().stream()
                .anyMatch(condition -> JoinKey.of(condition, right).isEmpty()
                        && !Leniency.of(condition).equals(Optional.of(condition)))) {
            throw new TooWide();
        }
    }

    /** The rows of both sides that share a key are a group. */
    private Optional<Rel> ofFullJoin(Rel.Join join) {
        JoinKeys key = JoinKeys.of(join);
        List<Rel.Union.Branch> changed = new ArrayList<>();
        of(join.left()).ifPresent(rows -> changed.add(new Rel.Union.Branch(rows, key.left())));
        of(join.right()).ifPresent(rows -> changed.add(new Rel.Union.Branch(rows, key.right())));
        if (changed.isEmpty()) {
            return Optional.empty();
        }
        if (key.isEmpty()) {
            throw new TooWide();
        }
        Keys keys = Keys.of(tables, changed);
        return between(
                join,
                time -> new Rel.Join(
                        join.kind(),
                        time.rows(join.left(), keys.over(key.left())),
                        time.rows(join.right(), keys.over(key.right())),
                        join.on()));
    }

    private Optional<Rel> between(Rel rel, Function<Narrowing, Rel> part) {
        return sum(tables, Rels.columns(rel), List.of(weighed(part.apply(now), 1), weighed(part.apply(before), -1)));
    }

    public static Rel weighed(Rel rows, long weight) {
        return new Rel.Compute(rows, Map.of(WEIGHT, Logic.number(weight)));
    }

    /** Adds up some differences in a work table. Empty if they cancel out. */
    public static Optional<Rel> sum(WorkTables tables, Collection<Reference> columns, List<Rel> terms) {
        if (terms.isEmpty()) {
            return Optional.empty();
        }
        if (columns.size() > MOST_COLUMNS) {
            throw new TooWide();
        }
        Reference total = tables.column("weight", Type.INTEGER);
        Rel groups = new Rel.Group(
                WorkTables.union(Lists.concat(List.copyOf(columns), List.of(WEIGHT)), terms),
                Maps.of(columns, column -> column),
                Map.of(total, new Expression.Aggregate(Expression.Aggregate.Kind.SUM, List.of(WEIGHT), Type.INTEGER)));
        WorkTables.Kept kept =
                tables.keep(new Rel.Filter(groups, List.of(Logic.not(Logic.equal(total, Logic.number(0))))));
        return kept.size() == 0
                ? Optional.empty()
                : Optional.of(new Rel.Union(
                        Lists.concat(List.copyOf(columns), List.of(WEIGHT)),
                        List.of(new Rel.Union.Branch(
                                kept.rows(), Lists.concat(List.copyOf(columns), List.of(total))))));
    }
}
