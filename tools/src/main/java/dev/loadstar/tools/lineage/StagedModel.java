package dev.loadstar.tools.lineage;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.resolve.Resolver;
import dev.loadstar.internal.metric.SavedQueries;
import dev.loadstar.internal.metric.SavedSelect;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.stage.relation.SourceQueries;
import dev.loadstar.internal.state.StagedSchema;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.source.Field;
import dev.loadstar.tools.Transforms;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A model resolved against the columns that its sources were staged with, so that none is opened. Not thread-safe. */
public final class StagedModel {
    private final Star star;
    private final SavedQueries queries;

    public StagedModel(OpenWarehouse warehouse) {
        Model model = warehouse.model();
        List<Star> resolved = new ArrayList<>();
        model.mistakes().tentatively(() -> resolved.add(resolve(warehouse)));
        star = resolved.get(0);
        queries = warehouse.savedQueries(model.mistakes().copy());
    }

    /** The tables that could be resolved, without the marts. */
    public Star star() {
        return star;
    }

    /** Over the tables as they are built. */
    public SavedQueries queries() {
        return queries;
    }

    /** A question's or a select's rows as a mart would hold them; empty for one in {@code sql}, or one with a mistake. */
    public Optional<Mart.Typed> typed(SavedQuery query) {
        try {
            return queries.mart(query);
        } catch (LoadstarException toldByItsAnswer) {
            return Optional.empty();
        }
    }

    /** The same rows in the order of the answer. */
    public Optional<Select> select(SavedQuery query) {
        return typed(query)
                .map(mart -> queries.select(query).map(SavedSelect::select).orElse(mart.query()));
    }

    private static Star resolve(OpenWarehouse warehouse) {
        Model model = warehouse.model();
        SourceQueries computed = SourceQueries.read(model, warehouse::backend, column -> true);
        return new Resolver(model, fields(warehouse), computed::inputsOf, computed.order()).resolved();
    }

    /** By source and unit. No schema is recorded for a query, but its batches tell as much, or else its table. */
    private static Map<String, Map<String, List<Field>>> fields(OpenWarehouse warehouse) {
        Model model = warehouse.model();
        State state = warehouse.state();
        Map<String, StagedSchema> schemas = new StateStore(warehouse.session()).stagedSchemas(state.relations());

        Map<String, Map<String, List<Field>>> fields = new LinkedHashMap<>();
        model.sources().forEach(source -> {
            String name = source.name().text();
            Map<String, List<Field>> units = new LinkedHashMap<>();
            state.batchesOf(name).forEach(batch -> units.put(batch.unit().name(), batch.fields()));
            Optional.ofNullable(schemas.get(name))
                    .map(StagedSchema::fields)
                    .or(() -> Optional.of(units)
                            .filter(any -> !units.isEmpty() && !Transforms.isTransform(source, model)))
                    .or(() -> state.existing(TableNames.staging(name))
                            .map(table -> Map.of(
                                    Resolver.NO_UNIT,
                                    Lists.map(
                                            Staging.dataColumns(table),
                                            column -> Field.of(column.name(), column.type())))))
                    .ifPresent(found -> fields.put(name, found));
        });
        // A transform's columns follow from its select, so it can be resolved before it is built.
        model.sources().stream()
                .filter(source -> source.select().isPresent())
                .forEach(transform -> fields.put(transform.name().text(), Map.of()));
        return fields;
    }
}
