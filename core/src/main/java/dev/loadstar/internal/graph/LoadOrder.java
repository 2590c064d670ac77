package dev.loadstar.internal.graph;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The one order of a graph's loads: each table after those that it has an edge to.
 *
 * <p>Inferred members add a rule: no dimension may be looked up before every member that the lookup could find has been
 * inferred. Where an order can see to that, it costs nothing. Otherwise some tables infer their members ahead of their loads.
 */
public final class LoadOrder {
    /**
     * One node's place in the order.
     *
     * @param ahead what must be inferred before its load
     * @param loaded the tables that come before it
     */
    public record Turn(Node node, List<Inference> ahead, Set<String> loaded) {}

    private final List<Turn> turns = new ArrayList<>();
    private final Set<String> loaded = new HashSet<>();
    private final List<Inference> pending = new ArrayList<>();
    private final Set<Inference> tooLate = new LinkedHashSet<>();

    /** Kind by kind, and each as in the model unless it waits for another. */
    public static List<Turn> of(Star star) {
        return new LoadOrder(star).turns;
    }

    /** The inferences that no order brings in time, since their groups are made by a dimension that waits for them. */
    public static Set<Inference> circular(Star star) {
        Set<Inference> tooLate = new LoadOrder(star).tooLate;
        tooLate.stream()
                .filter(inference -> !inference.role().followsGrouping())
                .findFirst()
                .ifPresent(LoadOrder::refuseThroughRole);
        return tooLate;
    }

    /** The other way to such a circle: the keys to infer come from a dimension that waits for their members. */
    private static void refuseThroughRole(Inference circular) {
        Lookup role = circular.role();
        String target = Inference.target(role);
        throw Fault.MODEL.failure(
                role.by().get(0).place() + ": the role " + Values.show(role.role()) + " infers members of " + target
                        + " through "
                        + String.join(
                                " and ", Lists.map(role.earlier(circular.node().lookups()), Inference::target))
                        + ", which cannot be loaded before those members are there."
                        + " Give this role another `missing`, or give `missing: infer` to the dimensions' roles that look them up.");
    }

    /**
     * Orders names so that each comes after its inputs, and otherwise as given. Sources need this before they are resolved.
     *
     * @param onCycle takes each cycle, with its first name again at the end
     */
    public static List<String> afterInputs(
            List<String> names, Function<String, Collection<String>> inputs, Consumer<List<String>> onCycle) {
        Set<String> ordered = new LinkedHashSet<>();
        names.forEach(name -> visit(List.of(name), inputs, onCycle, ordered));
        return List.copyOf(ordered);
    }

    private static void visit(
            List<String> path,
            Function<String, Collection<String>> inputs,
            Consumer<List<String>> onCycle,
            Set<String> ordered) {
        String name = path.get(path.size() - 1);
        if (path.indexOf(name) < path.size() - 1) {
            onCycle.accept(path.subList(path.indexOf(name), path.size()));
        } else if (!ordered.contains(name)) {
            inputs.apply(name).forEach(input -> visit(Lists.concat(path, List.of(input)), inputs, onCycle, ordered));
            ordered.add(name);
        }
    }

    private LoadOrder(Star star) {
        star.nodes().forEach(node -> pending.addAll(Inference.of(node)));
        for (Table.Kind kind : Table.Kind.values()) {
            List<Node> waiting = afterInputs(star.nodes().stream()
                    .filter(node -> node.table().kind() == kind)
                    // A mart in SQL may read a question's mart through a view of the user's, which makes no edge.
                    .sorted(Comparator.comparing(Mart.Native.class::isInstance))
                    .toList());
            while (!waiting.isEmpty()) {
                Node next = next(waiting);
                place(next);
                waiting.removeIf(node -> node.tableName().equals(next.tableName()));
            }
        }
    }

    /** Sources and dimensions that form a cycle are mistakes of the model, so only marts can have one here. */
    private static List<Node> afterInputs(List<Node> nodes) {
        Map<String, Node> byName = new LinkedHashMap<>();
        nodes.forEach(node -> byName.put(node.tableName(), node));
        return afterInputs(
                        List.copyOf(byName.keySet()),
                        name -> Lists.filter(
                                Objects.requireNonNull(byName.get(name)).needs(), byName::containsKey),
                        cycle -> {
                            throw Fault.MODEL.failure("These marts read one another in a circle: "
                                    + String.join(" -> ", cycle) + ". Have one of them read the star instead.");
                        })
                .stream()
                .map(byName::get)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Of tables that all wait for each other, the first whose members can be inferred ahead goes first. */
    private Node next(List<Node> waiting) {
        return waiting.stream()
                .filter(this::isReady)
                .findFirst()
                .or(() -> waiting.stream()
                        .filter(node ->
                                areLoaded(node.lookups()) && outOfReach(node).isEmpty())
                        .findFirst())
                .orElse(waiting.get(0));
    }

    /** A fact can wait for the facts that infer for it. A dimension cannot, since facts come after all dimensions. */
    private boolean isReady(Node node) {
        return areLoaded(node.lookups())
                && awaitedBy(node).stream()
                        .allMatch(inference ->
                                node instanceof Dimension ? areLoaded(inference.needs()) : inference.isOf(node));
    }

    private void place(Node node) {
        tooLate.addAll(outOfReach(node));
        List<Inference> ahead = awaitedBy(node);
        turns.add(new Turn(node, ahead, Set.copyOf(loaded)));
        pending.removeIf(inference -> inference.isOf(node) || ahead.contains(inference));
        loaded.add(node.tableName());
    }

    private List<Inference> outOfReach(Node node) {
        return Lists.filter(awaitedBy(node), inference -> !inference.canRunAfter(loaded));
    }

    private boolean areLoaded(List<Lookup> lookups) {
        return lookups.stream().map(Inference::target).allMatch(loaded::contains);
    }

    /** The inferences that a node's roles wait for, and those that these wait for in turn. */
    private List<Inference> awaitedBy(Node node) {
        List<Inference> awaited = new ArrayList<>(Lists.filter(
                pending, inference -> node.lookups().stream().anyMatch(role -> inference.comesTooLateFor(node, role))));
        for (int i = 0; i < awaited.size(); i++) {
            List<Lookup> needs = awaited.get(i).needs();
            awaited.addAll(Lists.filter(
                    pending,
                    other -> !awaited.contains(other)
                            && loaded.contains(Inference.target(other.role()))
                            && needs.stream().anyMatch(other::provides)));
        }
        return awaited;
    }
}
