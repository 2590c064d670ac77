package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Hierarchy;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Node;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.graph.Transform;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.graph.fingerprint.ExpressionJson;
import dev.loadstar.internal.plan.history.HistoryChange;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Published.Basis;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What each table would be made from now.  */
public record DefinitionFingerprints(State state) {

    public Basis basisOf(Node node) {
        return NodePlanner.of(node).basis(this);
    }

    Basis of(Staging source) {
        Map<String, String> units = new LinkedHashMap<>();
        state.batchesOf(source.name())
                .forEach(batch -> units.put(batch.unit().name(), batch.unit().content()));
        return new Basis(
                source.origin(),
                "",
                Fingerprint.of(Definitions.claims(source)),
                batches(List.of(source)),
                Set.of(),
                units,
                Map.of(),
                Map.of(),
                Optional.empty(),
                Optional.empty());
    }

    public Basis of(Dimension dimension) {
        if (dimension instanceof Dimension.Minted minted) {
            Map<String, String> tracked = tracked(minted);
            String definition = Definitions.dimension(minted, tracked.keySet());
            Map<String, String> formulas = new LinkedHashMap<>();
            minted.columns().forEach(column -> formulas.put(column.name(), ExpressionJson.write(column.value())));
            return basis(
                            definition,
                            Definitions.key(minted),
                            minted.checks(),
                            Optional.of(minted.pipeline()),
                            tracked,
                            formulas)
                    .on(Optional.of(terms(minted)));
        }
        return basis(
                Definitions.dimension(dimension, Set.of()),
                "",
                dimension.checks(),
                Optional.empty(),
                Map.of(),
                Map.of());
    }

    Basis of(Fact fact) {
        return basis(Definitions.fact(fact), "", fact.checks(), Optional.of(fact.pipeline()), Map.of(), Map.of());
    }

    Basis of(Hierarchy hierarchy) {
        return basis(Definitions.hierarchy(hierarchy), "", List.of(), Optional.empty(), Map.of(), Map.of());
    }

    private Published.HistoryRules terms(Dimension.Minted dimension) {
        Optional<Basis> old = HistoryChange.published(dimension, state).map(Published::basis);
        List<Staging> joined = Lists.map(dimension.pipeline().joins(), Join::source);
        // While its joined sources stay as they are, staging gives a derived history again.
        boolean outlivesJoins = !HistoryChange.isRecomputed(dimension)
                || old.filter(basis ->
                                !basis.joined().isEmpty() && !basis.joined().equals(batches(joined)))
                        .isPresent();
        boolean followed = old.flatMap(Basis::terms)
                .filter(Published.HistoryRules::followsJoins)
                .isPresent();
        return new Published.HistoryRules(
                Lists.map(dimension.pipeline().rules(), rule -> ExpressionJson.write(rule.value())),
                dimension
                        .tracking()
                        .history()
                        .flatMap(Tracking.History::dated)
                        .map(moment -> ExpressionJson.write(moment.value())),
                dimension.tracking().isDated() && (followed || (!joined.isEmpty() && outlivesJoins)),
                upstream(dimension));
    }

    private Optional<Published.Upstream> upstream(Dimension.Minted dimension) {
        Transform.Derivation derivation =
                Transform.Derivation.of(dimension.pipeline().sources());
        return dimension
                .tracking()
                .history()
                .filter(any -> !derivation.wordings().isEmpty())
                .map(any -> new Published.Upstream(derivation.wordings(), batchesOf(derivation.sources())));
    }

    private static Map<String, String> tracked(Dimension.Minted dimension) {
        Map<String, String> meanings = new LinkedHashMap<>();
        dimension.tracking().history().ifPresent(history -> {
            dimension
                    .columns()
                    .forEach(column ->
                            meanings.put(column.name(), Fingerprint.of(Definitions.expression(column.value()))));
            dimension
                    .lookups()
                    .forEach(lookup -> meanings.put(
                            lookup.keyColumn(),
                            Fingerprint.of(
                                    Definitions.lookups(Lookup.withEarlier(dimension.lookups(), List.of(lookup))))));
            meanings.keySet().retainAll(history.tracked());
            if (dimension.tracking().marksDeletes()) {
                meanings.put(Tracking.IS_DELETED.name(), "");
            }
        });
        return meanings;
    }

    /** What became of the rows of a source's staged units. */
    Published.LoadCounts intake(Staging source) {
        long rejected = state.batchesOf(source.name()).stream()
                .mapToLong(StagedBatch::rejected)
                .sum();
        return new Published.LoadCounts(size(source) + rejected, Map.of(), rejected);
    }

    /** The rows that an input has. */
    long size(Input input) {
        return input instanceof Staging source
                ? state.batchesOf(source.name()).stream()
                        .mapToLong(StagedBatch::rows)
                        .sum()
                : ((Input.Listed) input).rows().size();
    }

    Set<Long> batches(List<Staging> sources) {
        return batchesOf(Lists.map(sources, Staging::name));
    }

    private Set<Long> batchesOf(Collection<String> sources) {
        return sources.stream()
                .flatMap(source -> state.batchesOf(source).stream())
                .map(StagedBatch::id)
                .collect(Collectors.toSet());
    }

    private Basis basis(
            String definition,
            String key,
            List<Check> checks,
            Optional<Pipeline> pipeline,
            Map<String, String> tracked,
            Map<String, String> formulas) {
        List<Staging> joined = pipeline.stream()
                .flatMap(rows -> rows.joins().stream())
                .map(Join::source)
                .toList();
        return new Basis(
                Definitions.fingerprint(definition),
                Fingerprint.of(key),
                Fingerprint.of(Definitions.checks(checks)),
                batches(pipeline.map(Pipeline::sources).orElse(List.of())),
                batches(joined),
                Map.of(),
                tracked,
                formulas,
                Optional.empty(),
                Optional.empty());
    }
}
