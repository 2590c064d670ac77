package dev.loadstar.internal.stage.scan;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.graph.resolve.Resolver;
import dev.loadstar.internal.metric.QueryResolver;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.stage.relation.QueryRelation;
import dev.loadstar.internal.stage.relation.Relation;
import dev.loadstar.internal.stage.relation.SourceQueries;
import dev.loadstar.internal.stage.relation.SourceQuery;
import dev.loadstar.internal.stage.relation.TableFinder;
import dev.loadstar.internal.state.StagedSchema;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceSpec;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Finds the sources' units and columns, and resolves the model against them. It stages nothing, and keeps them open. */
public final class SourceScanner implements AutoCloseable {
    /** PostgreSQL holds 1,600, and staging adds some of its own. */
    private static final int MOST_COLUMNS = 1_590;

    private final Model model;
    private final SourceContext context;
    private final State state;
    private final LocalDateTime moment;
    private final StagingOptions options;
    private final Supplier<String> backend;
    private final Optional<TableFinder> finder;

    private SourceQueries queries = SourceQueries.NONE;
    private List<String> metricWarnings = List.of();
    private final UnitScanner units;
    private final Overlap overlap;
    private final Map<String, ScannedSource> sources = new LinkedHashMap<>();
    private final Map<String, ScannedSource> takenAsStaged = new LinkedHashMap<>();

    /** Scans as if nothing had been staged. The finder may be left out if the model has mistakes or reads no table. */
    public SourceScanner(Model model, SourceContext context, Supplier<String> backend, Optional<TableFinder> finder) {
        this(
                model,
                context,
                State.EMPTY,
                new StagingOptions(false, LocalDate.now(model.timezone()), List.of(), List.of(), false),
                backend,
                finder);
    }

    /** With the state, a file that has not changed is not opened. The backend's name picks among per-backend queries. */
    public SourceScanner(
            Model model,
            SourceContext context,
            State state,
            StagingOptions options,
            Supplier<String> backend,
            Optional<TableFinder> finder) {
        this.finder = finder;
        this.options = options;
        this.backend = backend;
        this.model = model;
        this.context = context;
        this.state = state;
        units = new UnitScanner(context, state, options);
        overlap = new Overlap(units, context.progress());
        moment = LocalDateTime.now(context.timezone()).truncatedTo(ChronoUnit.MICROS);
    }

    /** Resolves the model against the sources. The model's mistakes come first, then a source that cannot be read. */
    public Star resolve(Consumer<String> warnings) {
        return resolve(List.of(), Map.of(), warnings);
    }

    /**
     * The same, with some sources taken as they were staged and not opened. A query asks only the warehouse, so it
     * still follows its inputs.
     */
    public Star resolve(List<String> staged, Map<String, StagedSchema> stored, Consumer<String> warnings) {
        model.requireSources(staged);
        takeAsStaged(staged, stored);
        Resolver resolver = scanAll(model.sources());
        Star star = new QueryResolver(model, backend).addMarts(resolver.star());
        complete(resolver, star.sources(), warnings);
        takenAsStaged
                .keySet()
                .forEach(name -> StagedSchemas.requireUsedColumns(
                        Objects.requireNonNull(sources.get(name)), Objects.requireNonNull(stored.get(name))));
        return star;
    }

    /** Opens these sources alone, and resolves as much of the model as they allow. What a transform reads is taken as it was staged. */
    public List<Staging> resolveOnly(List<String> names, Map<String, StagedSchema> stored, Consumer<String> warnings) {
        SourceQueries known = SourceQueries.read(model, backend, column -> true);
        Set<String> wanted = new HashSet<>(names);
        Map<String, SourceModel> byName =
                Maps.by(model.sources(), source -> source.name().text());
        for (int i = known.order().size() - 1; i >= 0; i--) {
            String name = known.order().get(i);
            if (wanted.contains(name) && Maps.get(byName, name).select().isPresent()) {
                wanted.addAll(known.inputsOf(name));
            }
        }
        takeAsStaged(Lists.filter(wanted, name -> !names.contains(name)), stored);
        Resolver resolver = scanAll(Lists.filter(
                byName.values(), source -> wanted.contains(source.name().text())));
        List<Staging> named = Lists.filter(resolver.stagings(), staging -> names.contains(staging.name()));
        complete(resolver, named, warnings);
        return named;
    }

    private void takeAsStaged(List<String> staged, Map<String, StagedSchema> stored) {
        for (SourceModel source : model.sources()) {
            source.spec()
                    .filter(spec -> staged.contains(spec.name()) && !source.isComputed())
                    .ifPresent(spec -> takenAsStaged.put(spec.name(), schemas().asStaged(source, spec, stored)));
        }
    }

    private Resolver scanAll(List<SourceModel> wanted) {
        if (model.mistakes().isEmpty()) {
            Retention.checkForget(model, state, options);
        }
        overlap.startScans(Lists.filter(wanted, this::isReadFromOutside));
        List<LoadstarException> failures = new ArrayList<>();
        for (SourceModel source : wanted) {
            try {
                source.spec()
                        .flatMap(spec -> scan(source, spec))
                        .ifPresent(found -> sources.put(found.spec().name(), found));
            } catch (LoadstarException e) {
                if (e.fault() == Fault.MODEL) {
                    model.mistakes().add(source.name(), e.getMessage());
                }
                failures.add(e);
            }
        }
        Map<String, Map<String, List<Field>>> fields = new LinkedHashMap<>();
        sources.forEach((name, source) -> fields.put(name, source.fields()));
        queries = SourceQueries.read(
                model, backend, wanted.size() == model.sources().size() ? columnNames()::contains : column -> true);
        model.readCheckQueries(backend);
        QueryResolver questions = new QueryResolver(model, backend);
        questions.checkSql();
        Resolver resolver = new Resolver(model, fields, queries::inputsOf, queries.order());
        // Without a source's columns its tables are unknown, which is no mistake of a metric.
        if (fields.size() == model.sources().size() || !model.mistakes().isEmpty()) {
            metricWarnings = questions.checkMetrics(resolver.resolved());
            questions.checkSelects(resolver.resolved()).forEach(resolver::use);
        }
        model.mistakes().failIfAny();
        if (!failures.isEmpty()) {
            String all = failures.stream().map(LoadstarException::getMessage).collect(Collectors.joining("\n\n"));
            throw new LoadstarException(failures.get(0).fault(), all, failures.get(0));
        }
        sources.forEach((name, source) -> Retention.checkGone(name, source.units(), state, options));
        return resolver;
    }

    private boolean isReadFromOutside(SourceModel source) {
        return !source.isComputed()
                && source.spec()
                        .filter(spec -> !takenAsStaged.containsKey(spec.name())
                                && !(spec.origin() instanceof Origin.InWarehouse))
                        .isPresent();
    }

    /** Empty after a mistake. */
    private Optional<ScannedSource> scan(SourceModel source, SourceSpec spec) {
        if (takenAsStaged.containsKey(spec.name())) {
            return Optional.of(takenAsStaged.get(spec.name()));
        }
        if (spec.origin() instanceof Origin.InWarehouse) {
            return source.table()
                    .flatMap(table -> table.of().apply(backend.get()))
                    .flatMap(name -> finder.map(tables -> tables.find(spec.name(), name, model, state)))
                    .map(table -> units.ofTable(source, spec, table));
        }
        return Optional.of(source.isComputed() ? units.ofQuery(source, spec) : overlap.scanOf(source, spec));
    }

    private void complete(Resolver resolver, List<Staging> stagings, Consumer<String> warnings) {
        stagings.forEach(SourceScanner::requireFewColumns);
        stagings.forEach(this::requireSomeColumn);
        sources.replaceAll((name, source) -> source.with(resolver.mappings(name)));
        resolver.warnings().forEach(warnings);
        metricWarnings.forEach(warnings);
    }

    /** Whether a source is taken as it was staged. */
    public boolean isTakenAsStaged(Staging staging) {
        return takenAsStaged.containsKey(staging.name());
    }

    /** Those of the sources that are to be read. */
    public List<Staging> toRead(List<Staging> stagings) {
        return Lists.filter(stagings, staging -> !isTakenAsStaged(staging));
    }

    /** What to record so that a later build can do without the source. A query needs nothing. */
    public Optional<StagedSchema> schemaOf(Staging staging) {
        return Optional.of(of(staging))
                .filter(source -> !source.model().isComputed())
                .map(schemas()::of);
    }

    private StagedSchemas schemas() {
        return new StagedSchemas(state, context.timezone(), options.day(), backend);
    }

    private void requireSomeColumn(Staging staging) {
        if (of(staging).model().table().isPresent() && staging.columns().isEmpty()) {
            throw Fault.MODEL.failure(
                    "Source '" + staging.name()
                            + "' has no column to stage: each is named under `exclude`, or is of a type that cannot be staged.");
        }
    }

    private static void requireFewColumns(Staging staging) {
        int columns = Staging.dataColumns(staging.table()).size();
        if (columns > MOST_COLUMNS) {
            throw Fault.DATA.failure("Source '" + staging.name() + "' has " + Counts.of(columns, "column")
                    + " to stage, and the limit is " + Counts.of(MOST_COLUMNS, "column")
                    + ". Export fewer, or name some under `exclude`.");
        }
    }

    public ScannedSource of(Staging staging) {
        return Objects.requireNonNull(sources.get(staging.name()));
    }

    /** A source, and the queries that read it, however indirectly. */
    public Set<String> withReaders(String source) {
        return queries.withReaders(source);
    }

    public Optional<SourceQuery> queryOf(Staging staging) {
        return queries.of(staging.name());
    }

    /** What the warehouse reads by itself for a source, if it does. */
    public Optional<Relation> relationOf(Staging staging) {
        return queryOf(staging)
                .filter(any -> staging.transform().isEmpty())
                .<Relation>map(query -> new QueryRelation(
                        of(staging).spec(),
                        Sql.raw(query.text()),
                        context.timezone(),
                        query.inputs().keySet()))
                .or(() -> finder.flatMap(tables -> tables.foundFor(staging.name())));
    }

    /** The sources' names, each after those that it reads. */
    public List<String> order() {
        return queries.order();
    }

    /** Some of the sources in that order. */
    public List<Staging> inOrder(List<Staging> stagings) {
        return stagings.stream()
                .sorted(Comparator.comparingInt(source -> order().indexOf(source.name())))
                .toList();
    }

    public Overlap overlap() {
        return overlap;
    }

    public Model model() {
        return model;
    }

    /** When the scan began, which is before any row was read. */
    public LocalDateTime moment() {
        return moment;
    }

    public boolean refreshes() {
        return context.refresh();
    }

    /** Whether a unit's name is the path of a file that is there. */
    public boolean hasFile(String name) {
        try {
            return Files.isRegularFile(context.project().resolve(name));
        } catch (InvalidPathException e) {
            return false;
        }
    }

    private Set<String> columnNames() {
        return sources.values().stream()
                .flatMap(source -> source.fields().values().stream())
                .flatMap(List::stream)
                .map(Field::name)
                .distinct()
                .map(Names::snakeCase)
                .collect(Collectors.toSet());
    }

    @Override
    public void close() {
        overlap.close();
        units.close();
        finder.ifPresent(TableFinder::close);
    }
}
