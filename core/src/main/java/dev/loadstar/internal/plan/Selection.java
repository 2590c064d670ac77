package dev.loadstar.internal.plan;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.rows.KeptKeys;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.sql.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What {@code --select} builds: the named tables, what they need, and whatever their changes would leave wrong. */
public final class Selection {
    private final Star star;
    private final State state;
    private final boolean rebuild;
    private final Function<Staging, Set<String>> inputs;
    private final Set<String> chosen = new HashSet<>();

    private Selection(Star star, State state, boolean rebuild, Function<Staging, Set<String>> inputs) {
        this.inputs = inputs;
        this.star = star;
        this.state = state;
        this.rebuild = rebuild;
    }

    /** Takes tables by their full names, or by their names in the model, and for a source the sources that it reads. */
    public static Set<String> of(
            Star star, State state, List<String> names, boolean rebuild, Function<Staging, Set<String>> inputs) {
        Selection selection = new Selection(star, state, rebuild, inputs);
        List<String> tables = Stream.concat(
                        star.tables().stream().map(Table::name),
                        star.marts().stream().map(Mart::name))
                .toList();
        for (String name : names) {
            List<String> meant = tables.contains(name)
                    ? List.of(name)
                    : tables.stream()
                            .filter(table ->
                                    table.substring(table.indexOf('_') + 1).equals(name))
                            .toList();
            if (meant.isEmpty()) {
                throw new LoadstarException(
                        Fault.MODEL,
                        "--select names " + Values.show(name) + ", which is no table of the model. "
                                + Names.suggest(name, tables));
            }
            meant.forEach(selection::choose);
        }
        return selection.chosen;
    }

    /** The ledger's entries for the tables that are left as they are. */
    public static List<Ledger.Entry> leftOut(Star whole, Star selected, State state) {
        Map<String, Pipeline> pipelines = new HashMap<>();
        whole.facts().forEach(fact -> pipelines.put(fact.table().name(), fact.pipeline()));
        whole.dimensions().stream()
                .filter(Dimension.Minted.class::isInstance)
                .forEach(dimension ->
                        pipelines.put(dimension.table().name(), ((Dimension.Minted) dimension).pipeline()));
        return whole.tables().stream()
                .filter(table -> !selected.tables().contains(table))
                .<Ledger.Entry>map(table -> {
                    if (table.kind() == Table.Kind.STAGING) {
                        return new Ledger.Staged(
                                table.name(),
                                state.batchesOf(Staging.sourceOf(table)).stream()
                                        .mapToLong(StagedBatch::rows)
                                        .sum(),
                                0,
                                0);
                    }
                    Optional<Published> published = state.publishedOf(table.name());
                    Map<String, Long> filtered = new LinkedHashMap<>();
                    Optional.ofNullable(pipelines.get(table.name()))
                            .ifPresent(pipeline -> pipeline.rules().forEach(rule -> filtered.put(rule.name(), 0L)));
                    return new Ledger.Loaded(
                            table.name(),
                            published.map(Published::rows).orElse(0L),
                            0,
                            0,
                            filtered,
                            0,
                            0,
                            0,
                            published.map(Published::unknown).orElse(Map.of()));
                })
                .toList();
    }

    private void choose(String table) {
        if (!chosen.add(table)) {
            return;
        }
        star.marts().stream()
                .filter(mart -> mart.name().equals(table))
                .flatMap(mart -> (mart instanceof Mart.Asked asked ? asked.reads() : star.tables()).stream())
                .forEach(read -> choose(read.name()));
        star.sources().stream()
                .filter(source -> source.table().name().equals(table))
                .flatMap(source -> inputs.apply(source).stream())
                .forEach(input -> choose(Staging.tableOf(input)));
        star.facts().stream()
                .filter(fact -> fact.table().name().equals(table))
                .forEach(fact -> chooseNeeds(fact.pipeline().sources(), fact.lookups()));
        for (Dimension dimension : star.dimensions()) {
            if (dimension.table().name().equals(table)) {
                chooseNeeds(
                        dimension instanceof Dimension.Minted minted
                                ? minted.pipeline().sources()
                                : List.of(),
                        dimension.lookups());
                state.shapes().values().stream()
                        .filter(other -> other.references().stream()
                                        .anyMatch(key -> key.table().equals(table))
                                && wouldBeWrong(other, dimension))
                        .forEach(other -> choose(other.name()));
            }
        }
    }

    private void chooseNeeds(List<Staging> sources, List<Lookup> lookups) {
        sources.forEach(source -> choose(source.table().name()));
        lookups.forEach(lookup -> choose(lookup.dimension().table().name()));
    }

    private boolean wouldBeWrong(Table referrer, Dimension dimension) {
        String name = dimension.table().name();
        boolean redefined = state.publishedOf(name)
                .filter(old -> old.basis()
                        .definition()
                        .equals(new DefinitionFingerprints(state).of(dimension).definition()))
                .isEmpty();
        boolean hasOrphans = state.publishedOf(referrer.name())
                .filter(published -> published.orphans() > 0)
                .isPresent();
        return rebuild
                || redefined
                || state.existing(name).isEmpty()
                || dimension.upkeep().history().isPresent()
                || KeptKeys.mayExist(dimension, state.published())
                || (hasOrphans && dimension instanceof Dimension.Minted);
    }
}
