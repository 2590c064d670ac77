package dev.loadstar.internal.stage.relation;

import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.graph.LoadOrder;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SourceModel;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The queries of a model's transforms and {@code sql} sources, and which source reads which. It opens no source. */
public final class SourceQueries {
    public static final SourceQueries NONE = new SourceQueries(Map.of(), List.of());

    private final Map<String, SourceQuery> queries;
    private final List<String> order;

    private SourceQueries(Map<String, SourceQuery> queries, List<String> order) {
        this.queries = queries;
        this.order = order;
    }

    /**
     * Adds to the model's mistakes a cycle, and a query that cannot be read.
     *
     * @param isColumn whether some source may have a column of this name, which may look like a staged table's
     */
    public static SourceQueries read(Model model, Supplier<String> backend, Predicate<String> isColumn) {
        Map<String, SourceQuery> queries = new HashMap<>();
        for (SourceModel source : model.sources()) {
            SourceQuery.of(source, model, backend, isColumn)
                    .ifPresent(query -> queries.put(source.name().text(), query));
        }
        List<String> order = LoadOrder.afterInputs(
                model.sourceNames(),
                source -> queries.containsKey(source)
                        ? queries.get(source).inputs().keySet()
                        : Set.of(),
                cycle -> model.mistakes()
                        .add(
                                Maps.get(
                                        Maps.get(queries, cycle.get(cycle.size() - 2))
                                                .inputs(),
                                        cycle.get(0)),
                                "sources form a cycle: " + String.join(" -> ", cycle)
                                        + ". A query cannot read its own result."));
        return new SourceQueries(queries, order);
    }

    /** Empty for a source that has no query, or after a mistake. */
    public Optional<SourceQuery> of(String source) {
        return Optional.ofNullable(queries.get(source));
    }

    /** The sources that one reads directly. */
    public List<String> inputsOf(String source) {
        return of(source).map(query -> List.copyOf(query.inputs().keySet())).orElse(List.of());
    }

    /** The names of all sources, each after those that it reads and otherwise in the model's order. */
    public List<String> order() {
        return order;
    }

    /** A source, and the queries that read it, however indirectly. */
    public Set<String> withReaders(String source) {
        Set<String> reached = new HashSet<>(Set.of(source));
        for (String name : order) {
            if (!Collections.disjoint(inputsOf(name), reached)) {
                reached.add(name);
            }
        }
        return reached;
    }
}
