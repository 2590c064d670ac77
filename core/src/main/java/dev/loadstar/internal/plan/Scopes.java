package dev.loadstar.internal.plan;

import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.internal.plan.history.Redating;
import dev.loadstar.internal.plan.rows.KeptKeys;
import dev.loadstar.internal.plan.schema.SchemaDiff;
import dev.loadstar.internal.plan.scope.LoadScope;
import dev.loadstar.internal.plan.scope.Reach;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Published.Basis;
import dev.loadstar.internal.state.State;
import dev.loadstar.sql.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** How much of each table is pending: what is staged less what it consumed, and what its dimensions' changes reach. */
final class Scopes {
    private final State state;
    private final Request request;
    private final SqlContext writer;
    private final SchemaDiff schema;
    private final DefinitionFingerprints bases;
    private final Map<String, LoadScope> scopes = new HashMap<>();
    private final Set<String> doubtful = new HashSet<>();
    private final Set<String> unsifted = new HashSet<>();

    Scopes(Star star, State state, Request request, SchemaDiff schema) {
        this.state = state;
        this.request = request;
        writer = request.writer(state);
        this.schema = schema;
        bases = new DefinitionFingerprints(state);
        for (Dimension dimension : star.all(Dimension.class)) {
            scopes.put(
                    dimension.table().name(),
                    scope(
                            dimension.table(),
                            bases.of(dimension),
                            dimension.lookups(),
                            () -> dimension instanceof Dimension.Minted minted
                                    ? reach(minted.table(), minted.pipeline()).flatMap(reach -> reach.of(minted))
                                    : Optional.empty()));
        }
        for (Fact fact : star.all(Fact.class)) {
            scopes.put(
                    fact.table().name(),
                    scope(
                            fact.table(),
                            bases.of(fact),
                            fact.lookups(),
                            () -> reach(fact.table(), fact.pipeline()).flatMap(reach -> reach.of(fact))));
        }
        for (Dimension dimension : star.all(Dimension.class)) {
            if (dimension instanceof Dimension.Minted minted
                    && !of(minted.table()).equals(LoadScope.ALL)
                    && mayHoldDropped(minted)) {
                unsifted.add(minted.table().name());
            }
        }
        doubt(star, scopes.values().stream().anyMatch(scope -> !scope.equals(LoadScope.SKIP)));
        // A table that only catches up with its dimensions may infer members too.
        doubt(star, !doubtful.isEmpty());
    }

    private void doubt(Star star, boolean anyPending) {
        star.all(Dimension.class).forEach(dimension -> doubt(dimension.table(), dimension.lookups(), anyPending));
        star.all(Fact.class).forEach(fact -> doubt(fact.table(), fact.lookups(), anyPending));
    }

    LoadScope of(Table table) {
        return Objects.requireNonNull(scopes.get(table.name()));
    }

    /** Whether it has to be loaded whole if, once they are loaded, its dimensions turn out to have changed. */
    boolean isDoubtful(Table table) {
        return doubtful.contains(table.name());
    }

    boolean mayChange(Table table) {
        return !of(table).equals(LoadScope.SKIP) || isDoubtful(table) || isUnsifted(table);
    }

    /** Whether a release that kept the members whose rows it dropped built it, and this build does not load it whole. */
    boolean isUnsifted(Table table) {
        return unsifted.contains(table.name());
    }

    private boolean mayHoldDropped(Dimension.Minted dimension) {
        Published before = state.publishedOf(dimension.table().name()).orElseThrow();
        boolean inParts =
                dimension.pipeline().input() instanceof Staging source && source.growth() != IncrementalMode.WHOLE;
        boolean dropped = before.intake().rejected() > 0
                || before.intake().filtered().values().stream().anyMatch(rows -> rows > 0);
        return before.basis().terms().isEmpty()
                && (inParts || dropped)
                && (dimension.removesMembers() || !dimension.pipeline().rules().isEmpty());
    }

    boolean isReshaped(Table table) {
        return schema.changes().stream()
                .anyMatch(change -> change.table().name().equals(table.name()));
    }

    private LoadScope scope(Table table, Basis basis, List<Lookup> lookups, Supplier<Optional<LoadScope>> part) {
        Optional<Basis> before = state.publishedOf(table.name())
                .map(Published::basis)
                .filter(old -> old.definition().equals(basis.definition()));
        boolean membersLost = lookups.stream()
                .map(lookup -> lookup.dimension().table().name())
                .anyMatch(name -> request.altered().contains(name) || schema.creates(name));
        if (before.isEmpty()
                || membersLost
                || request.rebuild()
                || isReshaped(table)
                || Redating.isDue(state.publishedOf(table.name()), request.now())
                || request.altered().contains(table.name())) {
            return LoadScope.ALL;
        }
        if (before.get().batches().equals(basis.batches())) {
            return LoadScope.SKIP;
        }
        return infersForItsOwnOrphans(lookups) ? LoadScope.ALL : part.get().orElse(LoadScope.ALL);
    }

    private static boolean infersForItsOwnOrphans(List<Lookup> lookups) {
        Set<Table> inferred = lookups.stream()
                .filter(lookup -> lookup.missing() == Missing.INFER)
                .map(lookup -> lookup.dimension().table())
                .collect(Collectors.toSet());
        return lookups.stream()
                .anyMatch(lookup -> (lookup.missing() == Missing.UNKNOWN || lookup.missing() == Missing.REJECT)
                        && inferred.contains(lookup.dimension().table()));
    }

    /** Empty unless the `from` source is incremental, and alone has changed. */
    private Optional<Reach> reach(Table table, Pipeline pipeline) {
        if (!(pipeline.input() instanceof Staging source) || source.growth() == IncrementalMode.WHOLE) {
            return Optional.empty();
        }
        Basis before = state.publishedOf(table.name()).orElseThrow().basis();
        List<Staging> joined = pipeline.joins().stream().map(Join::source).toList();
        if (!before.joined().equals(bases.batches(joined))) {
            return Optional.empty();
        }
        Set<Long> staged = bases.batches(pipeline.sources());
        Set<Long> added = staged.stream()
                .filter(batch -> !before.batches().contains(batch))
                .collect(Collectors.toSet());
        Set<Long> removed = before.batches().stream()
                .filter(batch -> !staged.contains(batch))
                .collect(Collectors.toSet());
        return Optional.of(new Reach(writer, source, pipeline, added, removed));
    }

    /** Keys never move, so new members reach a table only through its orphans, and versions only if they shift or go. */
    private void doubt(Table table, List<Lookup> lookups, boolean anyPending) {
        Optional<Published> before =
                state.publishedOf(table.name()).filter(published -> !of(table).equals(LoadScope.ALL));
        for (Lookup lookup : lookups) {
            if (before.isPresent()
                    && lookup.dimension() instanceof Dimension.Minted dimension
                    && (before.get().orphans() > 0
                            || lookup.at().isPresent()
                            || KeptKeys.mayExist(dimension, state.published()))) {
                String name = dimension.table().name();
                boolean behind = !state.publishedOf(name)
                        .map(Published::stamp)
                        .equals(Optional.ofNullable(before.get().seen().get(name)));
                if (behind
                        || mayChange(dimension.table())
                        || (dimension.upkeep().infers() && anyPending)) {
                    doubtful.add(table.name());
                }
            }
        }
    }
}
