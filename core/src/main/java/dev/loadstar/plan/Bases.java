package dev.loadstar.plan;

import dev.loadstar.star.Check;
import dev.loadstar.star.Dimension;
import dev.loadstar.star.Fact;
import dev.loadstar.star.Formula;
import dev.loadstar.star.Input;
import dev.loadstar.star.Pipeline;
import dev.loadstar.star.Staging;
import dev.loadstar.state.Published.Basis;
import dev.loadstar.state.StagedBatch;
import dev.loadstar.state.State;
import dev.loadstar.text.Fingerprint;
import dev.loadstar.text.Json;
import dev.loadstar.type.Values;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What each table would be made from now. Descriptions, layout and places in the model are left out. */
record Bases(State state) {
    /** Raise this when a release gives other rows for the same definition, so that built tables are loaded again. */
    private static final int MEANING = 1;

    Basis of(Staging source) {
        Map<String, String> units = new LinkedHashMap<>();
        state.batchesOf(source.name())
                .forEach(batch -> units.put(batch.unit().name(), batch.unit().content()));
        return new Basis(
                source.origin(), "", Fingerprint.of(source.key() + checks(source.checks())), batches(source), units);
    }

    Basis of(Dimension dimension) {
        if (dimension instanceof Dimension.Minted minted) {
            String definition = meaning(minted.pipeline()) + meaning(minted.columns()) + minted.refusesDisagreement();
            String key = minted.pipeline().key().stream()
                    .map(part -> part.value().toString())
                    .sorted()
                    .toList()
                    .toString();
            return basis(
                    definition, key, minted.checks(), batches(minted.pipeline().input()));
        }
        return basis(bounds(dimension), "", dimension.checks(), Set.of());
    }

    Basis of(Fact fact) {
        String lookups = fact.lookups().stream()
                .map(lookup -> lookup.role()
                        + lookup.dimension().table().name()
                        + lookup.dimension().naturalKey()
                        + of(lookup.dimension()).key()
                        + bounds(lookup.dimension())
                        + meaning(lookup.by())
                        + lookup.missing())
                .collect(Collectors.joining(";"));
        return basis(
                meaning(fact.pipeline()) + meaning(fact.columns()) + lookups,
                "",
                fact.checks(),
                batches(fact.source()));
    }

    /** The rows that an input has. */
    long size(Input input) {
        return input instanceof Staging source
                ? state.batchesOf(source.name()).stream()
                        .mapToLong(StagedBatch::rows)
                        .sum()
                : ((Input.Listed) input).rows().size();
    }

    private Set<Long> batches(Input input) {
        return input instanceof Staging source
                ? state.batchesOf(source.name()).stream().map(StagedBatch::id).collect(Collectors.toSet())
                : Set.of();
    }

    private static Basis basis(String definition, String key, List<Check> checks, Set<Long> batches) {
        return new Basis(
                Fingerprint.of(MEANING + definition),
                Fingerprint.of(key),
                Fingerprint.of(checks(checks)),
                batches,
                Map.of());
    }

    private static String bounds(Dimension dimension) {
        return dimension instanceof Dimension.Calendar calendar ? calendar.from() + " " + calendar.to() : "";
    }

    private static String checks(List<Check> checks) {
        return meaning(checks.stream()
                .filter(check -> !check.warns())
                .map(Check::condition)
                .toList());
    }

    private static String meaning(Pipeline pipeline) {
        String input = pipeline.input() instanceof Staging source
                ? source.name()
                : Json.write(((Input.Listed) pipeline.input())
                        .rows().stream()
                                .map(row -> row.stream()
                                        .map(value -> value == null ? null : Values.format(value))
                                        .toList())
                                .toList());
        return input
                + meaning(pipeline.key())
                + meaning(pipeline.latest().stream().toList())
                + meaning(pipeline.rules());
    }

    private static String meaning(List<Formula> formulas) {
        return formulas.stream().map(Formula::meaning).toList().toString();
    }
}
