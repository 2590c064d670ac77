package dev.loadstar.internal.stage.scan;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.graph.resolve.Resolver;
import dev.loadstar.internal.model.Incremental;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.stage.relation.TableRelation;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Progress;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceProvider;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/** Finds the units and columns of sources, on any thread, and keeps open what it has opened. */
final class UnitScanner implements AutoCloseable {
    private final SourceContext context;
    private final State state;
    private final StagingOptions options;
    private final List<Source> opened = new CopyOnWriteArrayList<>();

    UnitScanner(SourceContext context, State state, StagingOptions options) {
        this.context = context;
        this.state = state;
        this.options = options;
    }

    /** A query's columns are the declared ones, so no warehouse is needed to resolve the model. */
    ScannedSource ofQuery(SourceModel model, SourceSpec spec) {
        ReaderOptions reading = new ReaderOptions(spec, context.timezone());
        List<StagedBatch> retained = Retention.of(model, state, SourceChanges.none(), options);
        Map<String, List<Field>> fields = new LinkedHashMap<>();
        List<Field> declared = Lists.map(spec.declared(), name -> Field.of(name, Type.TEXT));
        fields.put(spec.origin().shown(), declared);
        for (StagedBatch batch : retained) {
            // A query fills every staged column, so one that it no longer declares cannot be kept.
            fields.put(Retention.label(batch), Lists.filter(batch.fields(), declared::contains));
        }
        return new ScannedSource(
                model, Optional.empty(), List.of(), retained, fields, reading, Map.of(), SourceChanges.none());
    }

    /** A table is one unit, which counts as changed until its rows are compared with the staged ones. */
    ScannedSource ofTable(SourceModel model, SourceSpec spec, TableRelation table) {
        String version = UUID.randomUUID().toString();
        List<Unit> units = List.of(new Unit(spec.origin().shown(), version, version));
        // Under another name it is another table, to which the last mark does not apply.
        ReaderOptions reading =
                new ReaderOptions(spec, context.timezone(), " " + Fingerprint.of(Definitions.table(table.written())));
        SourceChanges changes = SourceChanges.ofTable(model, Definitions.table(table.written()), state);
        List<StagedBatch> retained = Retention.of(model, state, changes, options);
        Map<String, List<Field>> fields = new LinkedHashMap<>();
        retained.stream()
                .filter(batch -> reading.accepts(batch.reader()))
                .forEach(batch -> fields.put(Retention.label(batch), batch.fields()));
        fields.put(spec.origin().shown(), table.fields());
        return new ScannedSource(model, Optional.empty(), units, retained, fields, reading, Map.of(), changes);
    }

    /** For files, URLs and other databases. Only a unit that is new or changed is asked for its columns. */
    ScannedSource ofSource(SourceModel model, SourceSpec spec, Progress progress) {
        Source source =
                open(spec, new SourceContext(context.project(), context.timezone(), context.refresh(), progress));
        ReaderOptions reading = new ReaderOptions(spec, context.timezone());
        Map<String, StagedBatch> known = new HashMap<>();
        state.batchesOf(spec.name()).forEach(batch -> known.put(batch.name(), batch));
        List<Unit> listed = source.units(Lists.map(state.batchesOf(spec.name()), StagedBatch::unit));
        SourceChanges changes = SourceChanges.of(model, source, listed, context.project(), state, options);
        List<Unit> units = changes.matching().units();
        Incremental.Kind kind = model.incremental().kind();
        boolean followsDeletes = model.incremental()
                .mark()
                .filter(Incremental.Mark::followsDeletes)
                .isPresent();
        if (units.isEmpty() && !known.isEmpty() && (kind == Incremental.Kind.SNAPSHOTS || followsDeletes)) {
            throw noFile(spec);
        }
        List<StagedBatch> retained = Retention.of(model, state, changes, options);
        // A column is named after its first spelling, which must stay first when its file is gone.
        Map<String, List<Field>> fields = model.incremental().keepsFiles() && spec.origin() instanceof Origin.Local
                ? new TreeMap<>(Names.CODE_POINT_ORDER)
                : new LinkedHashMap<>();
        Map<String, String> contents = new HashMap<>();
        units.forEach(unit -> contents.put(unit.name(), unit.content()));
        retained.stream()
                .filter(batch -> reading.accepts(batch.reader())
                        && (batch.asOf().isEmpty() || !batch.content().equals(contents.get(batch.name()))))
                .forEach(batch -> fields.put(Retention.label(batch), batch.fields()));
        for (Unit unit : units) {
            StagedBatch batch = known.get(unit.name());
            if (batch != null
                    && batch.content().equals(unit.content())
                    && batch.reader().equals(reading.text())) {
                fields.put(unit.name(), batch.fields());
            } else if (batch != null && reading.matches(batch.reader())) {
                fields.put(
                        unit.name(), source.describe(unit, new PreviousUnit(model, state, context, batch).earlier()));
            } else {
                fields.put(unit.name(), source.describe(unit));
            }
        }
        if (fields.isEmpty()
                && known.isEmpty()
                && kind != Incremental.Kind.NONE
                && !spec.declared().isEmpty()) {
            fields.put(Resolver.NO_FILE_YET, declaredFields(model, spec));
        } else if (fields.isEmpty()) {
            fields.put(Resolver.NO_UNIT, stagedFields(spec));
        }
        return new ScannedSource(model, Optional.of(source), units, retained, fields, reading, Map.of(), changes);
    }

    /** Those that the model declares, and any that are left in staging from files that were forgotten. */
    private List<Field> declaredFields(SourceModel model, SourceSpec spec) {
        Map<String, Field> fields = new LinkedHashMap<>();
        if (state.stagingOf(spec.name()).isPresent()) {
            stagedFields(spec).forEach(field -> fields.put(Names.loose(field.name()), field));
        }
        model.columns().stream()
                .map(column -> Field.of(column.name().text(), column.type().orElse(Type.TEXT)))
                .forEach(field -> fields.putIfAbsent(Names.loose(field.name()), field));
        return List.copyOf(fields.values());
    }

    private LoadstarException noFile(SourceSpec spec) {
        return Fault.ENVIRONMENT.failure("Source '" + spec.name() + "': no file matches "
                + spec.origin().shown() + " in " + context.project() + ". Check its `path`.");
    }

    /** A glob that matches nothing now still has the columns that it had. */
    private List<Field> stagedFields(SourceSpec spec) {
        Table staged = state.stagingOf(spec.name()).orElseThrow(() -> noFile(spec));
        return Lists.map(Staging.dataColumns(staged), column -> Field.of(column.name(), column.type()));
    }

    private Source open(SourceSpec spec, SourceContext own) {
        for (SourceProvider provider :
                ServiceLoader.load(SourceProvider.class, SourceProvider.class.getClassLoader())) {
            Optional<Source> source = provider.open(spec, own);
            if (source.isPresent()) {
                opened.add(source.get());
                return source.get();
            }
        }
        throw Fault.MODEL.failure(
                "nothing is installed that reads this source. Put loadstar-sources on the class path.");
    }

    @Override
    public void close() {
        opened.forEach(Source::close);
    }
}
