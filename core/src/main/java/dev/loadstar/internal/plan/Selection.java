package dev.loadstar.internal.plan;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Hierarchy;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.graph.Node;
import dev.loadstar.internal.graph.PipelineNode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.plan.dimension.KeptKeys;
import dev.loadstar.internal.plan.dimension.LentColumns;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What {@code --select} builds: the named tables, what they need, and whatever their changes would leave wrong. */
public final class Selection {
    private final Star star;
    private final State state;
    private final boolean rebuild;
    private final Set<String> chosen = new HashSet<>();
    private final Set<String> copies = new HashSet<>();

    private Selection(Star star, State state, boolean rebuild) {
        this.star = star;
        this.state = state;
        this.rebuild = rebuild;
    }

    /** The tables that these names select. A name is a table's own, or its name in the model. */
    public static Set<String> of(Star star, State state, List<String> names, boolean rebuild) {
        Selection selection = new Selection(star, state, rebuild);
        List<String> tables = Lists.map(star.nodes(), Node::tableName);
        for (String name : names) {
            List<String> meant = tables.contains(name)
                    ? List.of(name)
                    : star.nodes().stream()
                            .filter(node -> TableNames.inModel(node.table()).equals(name))
                            .map(Node::tableName)
                            .toList();
            if (meant.isEmpty()) {
                throw Fault.MODEL.failure("--select names " + Values.show(name) + ", which is no table of the model. "
                        + Names.suggest(name, tables));
            }
            meant.forEach(selection::choose);
        }
        return selection.chosen;
    }

    /** The ledger's entries for the tables that are left as they are. */
    public static List<Ledger.Entry> leftOut(Star whole, Star selected, State state) {
        List<Table> built = selected.tables();
        return whole.withoutMarts().stream()
                .filter(node -> !built.contains(node.table()))
                .map(node -> unchanged(node, state))
                .toList();
    }

    private static Ledger.Entry unchanged(Node node, State state) {
        if (node instanceof Staging source) {
            return new Ledger.Staged(
                    node.tableName(),
                    state.batchesOf(source.name()).stream()
                            .mapToLong(StagedBatch::rows)
                            .sum(),
                    0,
                    0);
        }
        Optional<Published> published = state.publishedOf(node.tableName());
        Map<String, Long> filtered = new LinkedHashMap<>();
        if (node instanceof PipelineNode piped) {
            piped.pipeline().rules().forEach(rule -> filtered.put(rule.name(), 0L));
        }
        return new Ledger.Loaded(
                node.tableName(),
                published.map(Published::rows).orElse(0L),
                0,
                0,
                filtered,
                0,
                0,
                0,
                published.map(Published::unknown).orElse(Map.of()));
    }

    private void choose(String table) {
        if (chosen.add(table)) {
            star.nodes().stream().filter(node -> node.tableName().equals(table)).forEach(this::chooseFor);
        }
    }

    private void chooseFor(Node node) {
        node.needs().forEach(this::choose);
        if (node instanceof Mart.Native) {
            star.withoutMarts().forEach(any -> choose(any.tableName()));
        } else if (node instanceof Staging source && losesAColumn(source)) {
            chooseCopiesOf(source);
        } else if (node instanceof Dimension dimension) {
            star.all(Hierarchy.class).stream()
                    .filter(hierarchy -> hierarchy.dimension().equals(dimension))
                    .forEach(hierarchy -> choose(hierarchy.tableName()));
            // The stored tables count, and not the model's: one that no longer has the role still holds its keys.
            state.shapes().values().stream()
                    .filter(other -> other.references().stream()
                                    .anyMatch(key -> key.table().equals(node.tableName()))
                            && wouldBeWrong(other, dimension))
                    .forEach(other -> choose(other.name()));
        }
    }

    private boolean losesAColumn(Staging source) {
        return state.stagingOf(source.name())
                .filter(old ->
                        !source.table().columnNames().containsAll(Lists.map(Staging.dataColumns(old), Column::name)))
                .isPresent();
    }

    /** A query can take a column without naming it, and so would keep the values of one that is now excluded. */
    private void chooseCopiesOf(Node table) {
        for (Node reader : star.nodes()) {
            if ((reader instanceof Staging || reader instanceof Mart)
                    && reader.needs().contains(table.tableName())
                    && copies.add(reader.tableName())) {
                choose(reader.tableName());
                chooseCopiesOf(reader);
            }
        }
    }

    private boolean wouldBeWrong(Table referrer, Dimension dimension) {
        String name = dimension.tableName();
        String definition = new DefinitionFingerprints(state).of(dimension).definition();
        boolean redefined = state.publishedOf(name)
                .filter(old -> old.basis().definition().equals(definition))
                .isEmpty();
        boolean hasOrphans = state.publishedOf(referrer.name())
                .filter(published -> published.orphans() > 0)
                .isPresent();
        boolean usesColumns = state.publishedOf(referrer.name())
                .filter(published -> !LentColumns.usedBy(published, name).isEmpty())
                .isPresent();
        return rebuild
                || redefined
                || usesColumns
                || state.existing(name).isEmpty()
                || dimension.tracking().history().isPresent()
                || KeptKeys.mayExist(dimension, state.published())
                || (hasOrphans && dimension instanceof Dimension.Minted);
    }
}
