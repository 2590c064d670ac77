package dev.loadstar.internal.graph;

import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * No table may be looked up before every member that it could find has been inferred. Where an order of loads can see to
 * that, it costs nothing. Otherwise some tables infer their members ahead of their loads.
 */
public final class LoadOrder {
    /**
     * One table's place in the order.
     *
     * @param ahead what must be inferred before its load
     * @param loaded the tables that come before it
     */
    public record Turn(Table table, List<Inference> ahead, Set<String> loaded) {}

    private record Waiting(Table table, List<Lookup> lookups) {}

    private final List<Turn> turns = new ArrayList<>();
    private final Set<String> loaded = new HashSet<>();
    private final List<Inference> pending = new ArrayList<>();

    private final Set<Inference> late = new LinkedHashSet<>();

    private LoadOrder() {}

    /** The dimensions, then the facts, each as in the model unless they wait for another. */
    public static List<Turn> of(Star star) {
        return placed(star).turns;
    }

    /** The inferences that no order brings in time, since their groups are made by a dimension that waits for them. */
    public static Set<Inference> circular(Star star) {
        return placed(star).late;
    }

    private static LoadOrder placed(Star star) {
        List<Waiting> dimensions = star.dimensions().stream()
                .map(dimension -> new Waiting(dimension.table(), dimension.lookups()))
                .toList();
        List<Waiting> facts = star.facts().stream()
                .map(fact -> new Waiting(fact.table(), fact.lookups()))
                .toList();
        LoadOrder order = new LoadOrder();
        Stream.concat(dimensions.stream(), facts.stream())
                .forEach(next -> order.pending.addAll(Inference.of(next.table(), next.lookups())));
        order.place(
                dimensions,
                next -> order.areLoaded(next.lookups())
                        && order.awaitedBy(next).stream().allMatch(inference -> order.areLoaded(inference.needs())));
        order.place(
                facts,
                next -> order.awaitedBy(next).stream()
                        .allMatch(inference -> inference.table().equals(next.table())));
        return order;
    }

    /** Of tables that all wait for each other, the first whose members can be inferred ahead goes first. */
    private void place(List<Waiting> tables, Predicate<Waiting> isReady) {
        List<Waiting> waiting = new ArrayList<>(tables);
        while (!waiting.isEmpty()) {
            Waiting next = waiting.stream()
                    .filter(isReady)
                    .findFirst()
                    .or(() -> waiting.stream()
                            .filter(table -> areLoaded(table.lookups())
                                    && outOfReach(table).isEmpty())
                            .findFirst())
                    .orElse(waiting.get(0));
            late.addAll(outOfReach(next));
            List<Inference> ahead = awaitedBy(next);
            turns.add(new Turn(next.table(), ahead, Set.copyOf(loaded)));
            pending.removeIf(inference -> inference.table().equals(next.table()) || ahead.contains(inference));
            loaded.add(next.table().name());
            waiting.remove(next);
        }
    }

    private List<Inference> outOfReach(Waiting table) {
        return awaitedBy(table).stream()
                .filter(inference -> !inference.canRunAfter(loaded))
                .toList();
    }

    private boolean areLoaded(List<Lookup> lookups) {
        return lookups.stream().map(Inference::target).allMatch(loaded::contains);
    }

    /** The inferences that a table's roles wait for, and those that these wait for in turn. */
    private List<Inference> awaitedBy(Waiting next) {
        List<Inference> awaited = new ArrayList<>(pending.stream()
                .filter(inference ->
                        next.lookups().stream().anyMatch(role -> inference.comesTooLateFor(next.table(), role)))
                .toList());
        for (int i = 0; i < awaited.size(); i++) {
            List<Lookup> needs = awaited.get(i).needs();
            awaited.addAll(pending.stream()
                    .filter(other -> !awaited.contains(other)
                            && loaded.contains(Inference.target(other.role()))
                            && needs.stream().anyMatch(other::provides))
                    .toList());
        }
        return awaited;
    }
}
