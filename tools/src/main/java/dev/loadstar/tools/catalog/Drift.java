package dev.loadstar.tools.catalog;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.fingerprint.CheckTerms;
import dev.loadstar.internal.metric.QueryResolver;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.plan.DefinitionFingerprints;
import dev.loadstar.internal.plan.derived.MartPlanner;
import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.internal.state.Derived;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Published.Basis;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.sql.Table;
import dev.loadstar.tools.Transforms;
import dev.loadstar.tools.lineage.StagedModel;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How the built tables differ from the model and from what is staged. It opens no source. */
public final class Drift {
    /** One way in which a table differs. */
    public enum Cause {
        /** The model has it, and the warehouse does not. */
        UNBUILT,
        /** The warehouse has it, and the model no longer does. */
        REMOVED,
        /** What decides its rows or its columns was edited. */
        EDITED,
        /** Its entry has a mistake, or uses what is not staged, so it cannot be compared. */
        UNRESOLVED,
        CHECKS_EDITED,
        /** Its input has been staged anew, and it has not been published since. */
        PENDING
    }

    private final Backend backend;
    private final StateStore store;
    private final Model model;
    private final State state;
    private final StagedModel staged;
    private final Map<String, Set<Cause>> causes = new LinkedHashMap<>();

    private Drift(OpenWarehouse warehouse, StagedModel staged) {
        this.staged = staged;
        backend = warehouse.session().backend();
        store = new StateStore(warehouse.session());
        model = warehouse.model();
        state = warehouse.state();
    }

    /** By table; one that is as the next build would leave it, given no new input, is left out. */
    static Map<String, Set<Cause>> of(OpenWarehouse warehouse, StagedModel staged) {
        Drift drift = new Drift(warehouse, staged);
        warehouse.model().mistakes().tentatively(() -> {
            drift.compareTables();
            drift.compareMarts();
        });
        return drift.causes;
    }

    private void compareTables() {
        Star star = staged.star();
        DefinitionFingerprints fingerprints = new DefinitionFingerprints(state);
        star.withoutMarts().forEach(node -> compare(node.table(), fingerprints.basisOf(node)));
        Map<String, Table.Kind> kinds = TableNames.in(model);
        Map<String, CheckTerms> terms = new HashMap<>(CheckTerms.of(star, model, backend.name()));
        // The tables after such a transform are resolved over its columns as they were staged.
        model.sources().stream()
                .filter(source -> Transforms.isUnreadable(source, model))
                .forEach(source -> terms.remove(TableNames.staging(source.name().text())));
        store.latestVerdicts(state.relations()).tables().forEach((table, verdict) -> {
            CheckTerms now = terms.get(table);
            if (now != null && isBuilt(table) && !now.fingerprint().equals(verdict.terms())) {
                add(table, kinds.get(table) == Table.Kind.STAGING ? Cause.EDITED : Cause.CHECKS_EDITED);
            }
        });
        List<String> modelled = Lists.filter(kinds.keySet(), table -> kinds.get(table) != Table.Kind.MART);
        for (String table : modelled) {
            if (!isBuilt(table)) {
                add(table, Cause.UNBUILT);
            } else if (!terms.containsKey(table)) {
                add(table, Cause.UNRESOLVED);
            }
        }
        state.shapes().keySet().stream()
                .filter(table -> isBuilt(table) && !modelled.contains(table))
                .forEach(table -> add(table, Cause.REMOVED));
    }

    private boolean isBuilt(String table) {
        return state.existing(table).isPresent() && state.publishedOf(table).isPresent();
    }

    private void compare(Table table, Basis now) {
        String name = table.name();
        if (!isBuilt(name)) {
            return;
        }
        Basis built = state.publishedOf(name).map(Published::basis).orElseThrow();
        Table shape = state.existing(name).orElseThrow();
        // Where a source is may depend on variables that only a build is given, and its columns follow its files.
        boolean edited = table.kind() == Table.Kind.STAGING
                ? table.columns().stream()
                        .anyMatch(column -> shape.columnNames().contains(column.name())
                                && !shape.columns().contains(column))
                : !now.definition().equals(built.definition()) || !table.equals(shape);
        if (edited) {
            add(name, Cause.EDITED);
        } else if (!now.batches().equals(built.batches())) {
            add(name, Cause.PENDING);
        }
        if (!now.checks().equals(built.checks())) {
            add(name, Cause.CHECKS_EDITED);
        }
    }

    private void compareMarts() {
        Map<String, Derived> built = new LinkedHashMap<>(store.derived(state.relations()));
        built.values()
                .removeIf(derived -> derived.kind() != Derived.Kind.TABLE
                        || !state.relations().contains(derived.name()));
        for (SavedQuery query : model.queries()) {
            if (query.materialize()) {
                String name = TableNames.mart(query.name().text());
                Optional.ofNullable(built.remove(name))
                        .map(mart -> compare(query, mart))
                        .orElse(Optional.of(Cause.UNBUILT))
                        .ifPresent(cause -> add(name, cause));
            }
        }
        built.keySet().forEach(name -> add(name, Cause.REMOVED));
    }

    private Optional<Cause> compare(SavedQuery query, Derived built) {
        if (built.definition().isEmpty()) {
            return Optional.of(Cause.PENDING);
        }

        try {
            Optional<Mart> mart = new QueryResolver(model, backend::name)
                    .mart(query, staged.queries(), List.copyOf(state.shapes().values()));
            return mart.isEmpty()
                    ? Optional.of(Cause.UNRESOLVED)
                    : mart.map(wanted -> MartPlanner.definition(wanted, backend.dialect()))
                            .filter(definition -> !definition.equals(built.definition()))
                            .map(other -> Cause.EDITED);
        } catch (LoadstarException mistake) {
            return Optional.of(Cause.UNRESOLVED);
        }
    }

    private void add(String table, Cause cause) {
        causes.computeIfAbsent(table, any -> EnumSet.noneOf(Cause.class)).add(cause);
    }
}
