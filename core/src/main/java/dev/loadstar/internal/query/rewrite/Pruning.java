package dev.loadstar.internal.query.rewrite;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Drops the columns, windows, subqueries and lookups that no result depends on. */
public final class Pruning {
    private final boolean keepsTies;
    private final Map<String, Set<Reference>> neededOfShared = new HashMap<>();

    private Pruning(boolean keepsTies) {
        this.keepsTies = keepsTies;
    }

    public static Select of(Select select) {
        return new Pruning(true).prune(select);
    }

    /** A tree that shares no rows, with only what some values need. */
    public static Rel keeping(Rel rel, Collection<? extends Expression> values) {
        return new Pruning(true).prune(rel, Rels.used(values));
    }

    /** By table, the columns whose values a query takes or tests, and not those that only break its ties. */
    public static Map<String, Set<String>> columnsUsed(Select select) {
        Map<String, Set<String>> used = new LinkedHashMap<>();
        new Pruning(false).prune(select).nodes().forEach(node -> {
            if (node instanceof Rel.Scan scan) {
                used.computeIfAbsent(scan.table(), any -> new LinkedHashSet<>())
                        .addAll(Lists.map(scan.columns(), Reference::column));
            }
        });
        return used;
    }

    private Select prune(Select select) {
        Set<Reference> shown = Rels.used(select.columns().values());
        Order order = order(select.order(), select.rows(), shown);
        Rel rows = prune(select.rows(), Rels.usedWith(shown, order.values()));
        List<String> names = new ArrayList<>(select.shared().keySet());
        Collections.reverse(names);
        Map<String, Rel> pruned = new HashMap<>();
        for (String name : names) {
            Optional.ofNullable(neededOfShared.get(name))
                    .ifPresent(needed -> pruned.put(name, prune(Maps.get(select.shared(), name), needed)));
        }
        return new Select(
                Maps.of(Lists.filter(select.shared().keySet(), pruned::containsKey), name -> Maps.get(pruned, name)),
                rows,
                select.columns(),
                order);
    }

    private Rel prune(Rel rel, Set<Reference> needed) {
        if (rel instanceof Rel.Join join) {
            return join(join, needed);
        }
        if (rel instanceof Rel.Apply apply) {
            List<Rel.Group> wanted = apply.subqueries().stream()
                    .filter(group -> !Collections.disjoint(Rels.own(group), needed))
                    .map(group -> (Rel.Group) prune(group, needed))
                    .toList();
            Rel input = prune(
                    apply.input(),
                    Rels.usedWith(needed, Lists.flatMap(wanted, group -> List.copyOf(Rels.outer(group)))));
            return wanted.isEmpty() ? input : new Rel.Apply(input, wanted);
        }
        Rel node = narrowed(rel, needed);
        if ((node instanceof Rel.Compute || node instanceof Rel.Window)
                && Rels.own(node).isEmpty()) {
            return prune(Rels.inputs(node).get(0), needed);
        }
        if (node instanceof Rel.Union union) {
            return new Rel.Union(
                    union.columns(),
                    Lists.map(
                            union.branches(),
                            branch -> new Rel.Union.Branch(
                                    prune(branch.rows(), Rels.used(branch.values())), branch.values())));
        }
        Set<Reference> ofInputs = Rels.usedWith(Rels.hidesInputs(node) ? Set.of() : needed, Rels.expressions(node));
        return Rels.mapInputs(node, input -> prune(input, ofInputs));
    }

    private Rel join(Rel.Join join, Set<Reference> needed) {
        if (join.kind() == Rel.Join.Kind.LOOKUP && Collections.disjoint(Rels.columns(join.right()), needed)) {
            return prune(join.left(), needed);
        }
        Set<Reference> ofSides = Rels.usedWith(needed, join.on());
        Rel right = prune(join.right(), ofSides);
        Rel left = prune(join.left(), join.kind().onlyTests() ? Rels.usedWith(ofSides, Rels.outer(right)) : ofSides);
        return new Rel.Join(join.kind(), left, right, join.on());
    }

    /** The node with only those of its own columns that are needed. */
    private Rel narrowed(Rel rel, Set<Reference> needed) {
        if (rel instanceof Rel.Scan scan) {
            return new Rel.Scan(scan.table(), scan.alias(), Lists.filter(scan.columns(), needed::contains));
        }
        if (rel instanceof Rel.Given given) {
            return new Rel.Given(given.from(), Maps.filterKeys(given.columns(), needed::contains));
        }
        if (rel instanceof Rel.Compute compute) {
            return new Rel.Compute(compute.input(), Maps.filterKeys(compute.values(), needed::contains));
        }
        if (rel instanceof Rel.Shared shared) {
            Map<Reference, Reference> columns = Maps.filterKeys(shared.columns(), needed::contains);
            neededOfShared
                    .computeIfAbsent(shared.name(), any -> new HashSet<>())
                    .addAll(columns.values());
            return new Rel.Shared(shared.name(), columns);
        }
        if (rel instanceof Rel.Union union) {
            List<Integer> places = IntStream.range(0, union.columns().size())
                    .filter(i -> needed.contains(union.columns().get(i)))
                    .boxed()
                    .toList();
            return new Rel.Union(
                    Lists.map(places, union.columns()::get),
                    Lists.map(
                            union.branches(),
                            branch -> new Rel.Union.Branch(branch.rows(), Lists.map(places, branch.values()::get))));
        }
        if (rel instanceof Rel.Group group) {
            Map<Reference, Aggregate> aggregates = Maps.filterKeys(group.aggregates(), needed::contains);
            return aggregates.isEmpty() && group.keys().isEmpty()
                    ? Rel.ONE_ROW
                    : new Rel.Group(group.input(), group.keys(), aggregates);
        }
        if (rel instanceof Rel.Window window) {
            Map<Reference, WindowCall> calls = Maps.filterKeys(window.calls(), needed::contains);
            Set<Reference> seen = Rels.usedWith(needed, Lists.flatMap(calls.values(), WindowCall::expressions));
            return new Rel.Window(
                    window.input(),
                    calls,
                    calls.values().stream().anyMatch(WindowCall::seesTies)
                            ? ties(window.ties(), window.input(), seen)
                            : List.of());
        }
        return rel instanceof Rel.Limit limit
                ? new Rel.Limit(limit.input(), order(limit.order(), limit.input(), needed), limit.count())
                : rel;
    }

    private Order order(Order order, Rel input, Set<Reference> needed) {
        Set<Reference> unsettled = new HashSet<>(needed);
        order.keys().stream()
                .map(SortKey::value)
                .filter(Reference.class::isInstance)
                .forEach(key -> unsettled.remove((Reference) key));
        return new Order(order.keys(), ties(order.ties(), input, unsettled));
    }

    /** Once rows agree in every column that is seen of them, their order shows nowhere, and further ties can go. */
    private List<Expression> ties(List<Expression> ties, Rel input, Set<Reference> seen) {
        Set<Reference> unsettled = Rels.columns(input);
        unsettled.retainAll(seen);
        int kept = 0;
        while (keepsTies && kept < ties.size() && !unsettled.isEmpty()) {
            if (ties.get(kept++) instanceof Reference column) {
                unsettled.remove(column);
            }
        }
        return ties.subList(0, kept);
    }
}
