package dev.loadstar.internal.plan.delta;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Leniency;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds the rows of a tree that have some keys, without working out the others. The keys go down to one table, and what is
 * found there leads through each join to the next. The tree that comes back reads only work tables and small ones.
 */
public final class Narrowing {
    /** True rows of a tree, among which are all that were sought. */
    private record Found(Rel rows, boolean isExact) {}

    private final Inputs inputs;
    private final WorkTables tables;
    private final Scans scans;

    private Narrowing(Inputs inputs, boolean before) {
        this.inputs = inputs;
        tables = inputs.tables();
        scans = new Scans(inputs, before);
    }

    /** Over the tables as they are. */
    public static Narrowing now(Inputs inputs) {
        return new Narrowing(inputs, false);
    }

    /** Over the tables as they were before their changes. */
    public static Narrowing before(Inputs inputs) {
        return new Narrowing(inputs, true);
    }

    /** By table, the most rows that were taken from it at once. */
    Map<String, Long> read() {
        return scans.read();
    }

    public Rel rows(Rel rel, Keys keys) {
        if (keys.isEmpty()) {
            return WorkTables.none(Rels.columns(rel));
        }
        Found found = find(rel, keys);
        return found.isExact() ? found.rows() : keys.filter(found.rows());
    }

    /** All rows of a tree whose first table is a work table already. */
    public Rel around(Rel rel) {
        return rel instanceof Rel.Join join
                ? withPartners(join, around(join.left()))
                : Rels.mapInputs(rel, this::around);
    }

    /** A join, with a few rows in the place of its left side. */
    Rel withPartners(Rel.Join join, Rel left) {
        Rel few = isSmall(join.right()) ? left : settled(left);
        return new Rel.Join(join.kind(), few, partners(few, JoinKeys.of(join), join.right()), join.on());
    }

    /** The rows of a join's other side that some rows can have for partners. */
    Rel partners(Rel rows, JoinKeys keys, Rel other) {
        return keys.isEmpty() || isSmall(other) ? all(other) : rows(other, keys.sought(tables, rows));
    }

    private Rel all(Rel rel) {
        return rel instanceof Rel.Scan scan ? scans.all(scan) : Rels.mapInputs(rel, this::all);
    }

    private boolean isSmall(Rel rel) {
        return Rels.nodes(rel).allMatch(node -> !(node instanceof Rel.Scan scan) || scans.isReadWhole(scan));
    }

    /** Rows that are used twice are worked out once, unless that is as quick as reading them. */
    private Rel settled(Rel rows) {
        return Rels.nodes(rows).anyMatch(node -> Rels.inputs(node).size() > 1)
                ? tables.keep(rows).rows()
                : rows;
    }

    private Found find(Rel rel, Keys keys) {
        if (rel instanceof Rel.Scan scan) {
            List<Integer> places = scans.soughtBy(scan, keys);
            return places.isEmpty()
                    ? everything(rel)
                    : new Found(
                            scans.with(scan, keys.only(places)),
                            places.size() == keys.values().size());
        }
        if (rel instanceof Rel.Filter filter) {
            return over(rel, find(filter.input(), keys));
        }
        if (rel instanceof Rel.Compute compute) {
            return over(rel, below(compute.input(), keys, compute.values(), Set.of()));
        }
        if (rel instanceof Rel.Group group) {
            return over(
                    rel,
                    below(group.input(), keys, group.keys(), group.aggregates().keySet()));
        }
        if (rel instanceof Rel.Union union) {
            List<Found> found = Lists.map(
                    union.branches(), branch -> below(branch.rows(), keys, valuesOf(union, branch), Set.of()));
            return new Found(
                    new Rel.Union(
                            union.columns(),
                            Lists.generate(
                                    found.size(),
                                    i -> new Rel.Union.Branch(
                                            found.get(i).rows(),
                                            union.branches().get(i).values()))),
                    found.stream().allMatch(Found::isExact));
        }
        if (rel instanceof Rel.Window window) {
            return over(rel, partitions(window, keys));
        }
        return rel instanceof Rel.Join join && join.kind() != Rel.Join.Kind.FULL ? joined(join, keys) : everything(rel);
    }

    private Found everything(Rel rel) {
        return new Found(all(rel), false);
    }

    private static Found over(Rel rel, Found input) {
        return new Found(Rels.mapInputs(rel, any -> input.rows()), input.isExact());
    }

    /** A union's columns as one of its branches gives them. */
    static Map<Reference, Expression> valuesOf(Rel.Union union, Rel.Union.Branch branch) {
        return Maps.of(
                union.columns(), column -> branch.values().get(union.columns().indexOf(column)));
    }

    /** Exactly the rows of a node's input that have those values which the input decides. So no group is cut. */
    private Found below(Rel input, Keys keys, Map<Reference, Expression> computed, Set<Reference> undecided) {
        Function<Expression, Optional<Expression>> ofInput =
                value -> Collections.disjoint(Expressions.references(value), undecided)
                        ? Leniency.of(Rels.substitute(value, computed))
                        : Optional.empty();
        List<Integer> places = keys.places(value -> ofInput.apply(value).isPresent());
        if (places.isEmpty()) {
            return everything(input);
        }
        Keys some = keys.only(places);
        return new Found(
                rows(
                        input,
                        some.over(Lists.map(
                                some.values(), value -> ofInput.apply(value).orElseThrow()))),
                places.size() == keys.values().size());
    }

    /** What all of a node's windows are partitioned by. */
    static List<Expression> partitionOf(Rel.Window window) {
        List<List<Expression>> each =
                Lists.map(window.calls().values(), call -> call.over().partition());
        return each.get(0).stream()
                .filter(value -> each.stream().allMatch(other -> other.contains(value)))
                .flatMap(value -> Leniency.of(value).stream())
                .toList();
    }

    /** The whole partitions that hold the rows which are sought. */
    private Found partitions(Rel.Window window, Keys keys) {
        List<Expression> partition = partitionOf(window);
        List<Integer> shared = keys.places(partition::contains);
        if (!partition.isEmpty() && Lists.map(shared, keys.values()::get).containsAll(partition)) {
            return new Found(
                    rows(window.input(), keys.only(shared)),
                    shared.size() == keys.values().size());
        }
        if (partition.isEmpty()) {
            return everything(window.input());
        }
        Rel sought =
                below(window.input(), keys, Map.of(), window.calls().keySet()).rows();
        return new Found(rows(window.input(), Keys.of(tables, sought, partition)), false);
    }

    private Found joined(Rel.Join join, Keys keys) {
        List<Integer> left = placesIn(join.left(), keys);
        List<Integer> right = join.kind().onlyTests() ? List.of() : placesIn(join.right(), keys);
        if (!right.isEmpty()
                && (left.isEmpty() || (isOfTime(join.right(), keys, right) && !isOfTime(join.left(), keys, left)))) {
            Keys sought = keys.only(right);
            if (!findsUnmatched(join, sought)) {
                Rel found = settled(rows(join.right(), sought));
                Rel rows = new Rel.Join(
                        Rel.Join.Kind.INNER,
                        partners(found, JoinKeys.of(join).flipped(), join.left()),
                        found,
                        join.on());
                return new Found(rows, right.size() == keys.values().size());
            }
        }
        return left.isEmpty()
                ? everything(join)
                : new Found(
                        withPartners(join, rows(join.left(), keys.only(left))),
                        left.size() == keys.values().size());
    }

    private static List<Integer> placesIn(Rel side, Keys keys) {
        Set<Reference> columns = Rels.columns(side);
        return keys.places(value ->
                !Expressions.references(value).isEmpty() && columns.containsAll(Expressions.references(value)));
    }

    /** A day or a month has as many rows in an old warehouse as in a young one, while a product has ever more. */
    private boolean isOfTime(Rel side, Keys keys, List<Integer> places) {
        Set<Reference> used = Rels.used(Lists.map(places, keys.values()::get));
        return used.stream().anyMatch(column -> column.type().hasDate())
                || Rels.nodes(side)
                        .anyMatch(node -> node instanceof Rel.Scan scan
                                && !Collections.disjoint(scan.columns(), used)
                                && isCalendar(inputs.get(scan.table()).table()));
    }

    private static boolean isCalendar(Table table) {
        return table.naturalKey().size() == 1
                && table.column(table.naturalKey().get(0)).type().equals(Type.DATE);
    }

    /** Whether a left row without a partner can have one of some keys of the right side. A stored key always has its member. */
    private boolean findsUnmatched(Rel.Join join, Keys keys) {
        boolean alwaysMatches = join.kind() == Rel.Join.Kind.INNER
                || (join.kind() == Rel.Join.Kind.LOOKUP
                        && join.right() instanceof Rel.Scan scan
                        && inputs.get(scan.table()).table().kind() != Table.Kind.STAGING);
        return !alwaysMatches && tables.count(keys.filter(WorkTables.nulls(Rels.used(keys.values())))) > 0;
    }
}
