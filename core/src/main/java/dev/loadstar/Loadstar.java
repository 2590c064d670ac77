package dev.loadstar;

import dev.loadstar.answer.Answer;
import dev.loadstar.answer.Answers;
import dev.loadstar.compare.Comparison;
import dev.loadstar.draft.Draft;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.engine.ReadOnlyQuery;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.yaml.ModelReader;
import dev.loadstar.internal.run.Build;
import dev.loadstar.internal.run.DryRun;
import dev.loadstar.internal.run.Profiling;
import dev.loadstar.internal.run.StagingRun;
import dev.loadstar.internal.stage.relation.StagingOrder;
import dev.loadstar.internal.stage.relation.TableFinder;
import dev.loadstar.internal.stage.scan.SourceScanner;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Progress;
import dev.loadstar.model.Question;
import dev.loadstar.profile.Profile;
import dev.loadstar.query.QueryResult;
import dev.loadstar.query.RowSink;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.run.Preview;
import dev.loadstar.run.Workflow;
import dev.loadstar.schedule.Scheduler;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.sql.Table;
import dev.loadstar.state.PastRuns;
import dev.loadstar.tools.compare.Comparer;
import dev.loadstar.tools.init.Drafting;
import dev.loadstar.tools.schedule.Job;
import dev.loadstar.tools.schedule.Time;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A project, and where its warehouse is.
 *
 * <pre>{@code
 * Loadstar shop = Loadstar.project(Path.of("examples/shop")).backend("duckdb");
 * Ledger ledger = shop.build();
 * QueryResult total = shop.sql("select sum(amount) from fact_sale");
 * }</pre>
 *
 * <p>It is immutable and holds nothing open; each call reads the model anew. Failures are {@link LoadstarException}s.
 */
public final class Loadstar {
    private final Path folder;
    private final Settings settings;
    private final Progress progress;

    private Loadstar(Path folder, Settings settings, Progress progress) {
        this.folder = folder;
        this.settings = settings;
        this.progress = progress;
    }

    /** The project whose {@code loadstar.yaml} is in a folder. */
    public static Loadstar project(Path folder) {
        return new Loadstar(
                folder,
                new Settings(Optional.empty(), Optional.empty(), Optional.empty(), Map.of(), System.getenv()),
                Progress.SILENT);
    }

    /** Overrides the model's {@code backend}. */
    public Loadstar backend(String name) {
        return with(new Settings(
                Optional.of(name), settings.url(), settings.schema(), settings.variables(), settings.environment()));
    }

    /** Overrides the warehouse's URL in the environment and in the model. */
    public Loadstar url(String jdbcUrl) {
        return with(new Settings(
                settings.backend(),
                Optional.of(jdbcUrl),
                settings.schema(),
                settings.variables(),
                settings.environment()));
    }

    /** Overrides the model's schema. It is created if it is missing. */
    public Loadstar schema(String schema) {
        return with(new Settings(
                settings.backend(), settings.url(), Optional.of(schema), settings.variables(), settings.environment()));
    }

    /** Overrides one of the model's {@code vars}. */
    public Loadstar variable(String name, String value) {
        Map<String, String> variables = new LinkedHashMap<>(settings.variables());
        variables.put(name, value);
        return with(
                new Settings(settings.backend(), settings.url(), settings.schema(), variables, settings.environment()));
    }

    /** Replaces the process's environment as the source of {@code ${env:NAME}} and of the backends' URLs. */
    public Loadstar environment(Map<String, String> environment) {
        return with(new Settings(
                settings.backend(), settings.url(), settings.schema(), settings.variables(), Map.copyOf(environment)));
    }

    public Loadstar progress(Progress listener) {
        return new Loadstar(folder, settings, listener);
    }

    public Ledger build() {
        return build(BuildOptions.DEFAULT);
    }

    /**
     * Stages, loads, checks and publishes.
     *
     * @throws BuildFailure if it fails once the model is read; the star is then as it was, unless the message says otherwise
     */
    public Ledger build(BuildOptions options) {
        Model model = options.takesStaged() ? model() : soundModel();
        Backend backend = settings.backendOf(model);
        return new Build(folder, model, backend, settings.warehouseOf(backend, model, folder), options, progress)
                .runWithScripts();
    }

    public Ledger stage(String... sources) {
        return stage(List.of(sources), BuildOptions.DEFAULT);
    }

    /**
     * Stages these sources, opens no other, and leaves the star as it is. {@link BuildOptions#withStaged} publishes it.
     *
     * @throws BuildFailure as a build does; each source is then staged whole, or as it was
     */
    public Ledger stage(List<String> sources, BuildOptions options) {
        Model model = model();
        Backend backend = settings.backendOf(model);
        return new StagingRun(
                        new Build(
                                folder,
                                model,
                                backend,
                                settings.warehouseOf(backend, model, folder),
                                options,
                                progress),
                        sources)
                .run();
    }

    /** The pieces of a build, for a scheduler. It needs neither the sources, nor their passwords, nor the warehouse. */
    public Workflow workflow() {
        Model model = settings.reader().excusingSources().read(folder);
        model.mistakes().failIfAny();
        String backend = settings.backendOf(model).name();
        return new Workflow(folder.toAbsolutePath().normalize(), model, backend, StagingOrder.of(model, backend));
    }

    /** The SQL that a build with these options would run. Nothing is changed, staged or recorded. */
    public Preview plan(BuildOptions options) {
        Model model = options.takesStaged() ? model() : soundModel();
        Backend backend = settings.backendOf(model);
        return new DryRun(new Build(
                        folder, model, backend, settings.warehouseOf(backend, model, folder), options, progress))
                .run();
    }

    /** Checks the model against the sources' columns, and returns the tables that a build would make. */
    public List<Table> validate() {
        return resolve(settings.readModel(folder)).tables();
    }

    /** Streams the result of one read-only query, written in the backend's own SQL. */
    public void sql(String query, RowSink sink) {
        Model model = settings.reader().excusingSources().read(folder);
        Backend backend = settings.backendOf(model);
        ReadOnlyQuery.run(backend, settings.warehouseOf(backend, model, folder), query, sink);
    }

    /** The whole result of one read-only query, held in memory. */
    public QueryResult sql(String query) {
        QueryResult result = QueryResult.empty();
        sql(query, result.filler());
        return result;
    }

    /** The model as it is written. Neither the sources nor the warehouse are opened. */
    public Model model() {
        Model model = settings.readModel(folder);
        model.mistakes().failIfAny();
        return model;
    }

    /** What a file is to the project, such as "the model", if writing to it would do harm. */
    public Optional<String> useOf(Path file) {
        Model model = settings.readModel(folder);
        return new ProjectFiles(folder, model, settings.warehouseOf(settings.backendOf(model), model, folder))
                .useOf(file);
    }

    /** Opens the warehouse for questions. Close it soon: on some engines it keeps a build out. */
    public Answers answers() {
        Model model = settings.reader().excusingSources().read(folder);
        Backend backend = settings.backendOf(model);
        return Answers.open(model, backend, settings.warehouseOf(backend, model, folder));
    }

    /** The warehouse's run history. */
    public PastRuns runs() {
        Model model = settings.reader().excusingSources().read(folder);
        Backend backend = settings.backendOf(model);
        return new PastRuns(backend, settings.warehouseOf(backend, model, folder));
    }

    /**
     * Builds on the model's {@code schedule}.
     *
     * @param state the folder in which it notes that a run failed; by default, one in the project
     */
    public Scheduler scheduler(Optional<Path> state, Scheduler.Listener listener) {
        Job job = new Job(
                folder,
                settings.environment(),
                () -> settings.readModel(folder),
                heard -> progress(heard).build(),
                this::runs);
        return new Scheduler(job, state.orElse(folder.resolve(".loadstar/schedule")), listener, Time.REAL);
    }

    /** The whole answer to one question, held in memory. */
    public QueryResult query(Question question) {
        try (Answers answers = answers()) {
            return fetch(answers, answers.to(question));
        }
    }

    /** The whole answer to one of the model's {@code queries}, held in memory. */
    public QueryResult query(String saved) {
        try (Answers answers = answers()) {
            return fetch(answers, answers.to(answers.saved(saved)));
        }
    }

    private QueryResult fetch(Answers answers, Answer answer) {
        answer.warnings().forEach(progress::warned);
        QueryResult result = answer.fetch();
        answers.requireSameTables();
        return result;
    }

    /** Builds in a scratch warehouse on each backend and compares the rows. A URL that was given is the servers'. */
    public Comparison compare(List<String> backends) {
        if (backends.isEmpty() || Set.copyOf(backends).size() < backends.size()) {
            throw new LoadstarException(Fault.MODEL, "Name each backend to compare once, as in --backends a,b.");
        }
        List<String> servers = backends.stream()
                .filter(name -> Settings.installed(name).capabilities().server())
                .toList();
        if (servers.size() > 1 && settings.url().isPresent()) {
            throw new LoadstarException(
                    Fault.MODEL,
                    "--url cannot be the address of " + String.join(" and of ", servers)
                            + ". Give each its own in LOADSTAR_<BACKEND>_URL, or under `backends` in the model.");
        }
        Model model = soundModel();
        List<Comparer.Contender> contenders = backends.stream()
                .map(Settings::installed)
                .map(backend -> new Comparer.Contender(backend, hostOfScratch(backend, model)))
                .toList();
        return Comparer.compare(
                model,
                contenders,
                scratch -> new Build(
                                folder,
                                model,
                                scratch.backend(),
                                scratch.warehouse(),
                                BuildOptions.DEFAULT,
                                progress.prefixed(scratch.backend().name() + ": "),
                                compared(scratch.backend()).homeOf(scratch.backend(), model))
                        .run(),
                () -> compared(contenders.get(0).backend())
                        .progress(Progress.SILENT)
                        .resolve(model),
                progress);
    }

    /** Measures the sources, and tests the model's keys and lookups, in a scratch warehouse. */
    public Profile profile() {
        Model model = soundModel();
        Backend backend = settings.backendOf(model);
        return Profiling.run(new Build(
                folder,
                model,
                backend,
                hostOfScratch(backend, model),
                BuildOptions.DEFAULT,
                progress,
                homeOf(backend, model)));
    }

    /**
     * Drafts the project's model from a file, a folder or a JDBC URL, and writes it unless there is one. The draft is
     * tried in a scratch warehouse of the chosen backend.
     */
    public Draft init(String from) {
        Model blank = new ModelReader(Map.of(), Map.of(), List.of()).parse("name: draft");
        Backend backend = settings.backendOf(blank);
        return new Drafting(folder, progress).run(from, backend, hostOfScratch(backend, blank));
    }

    /** An embedded engine needs no URL or schema for a scratch warehouse, so those that it cannot use do no harm. */
    private Warehouse hostOfScratch(Backend backend, Model model) {
        return backend.capabilities().server()
                ? settings.warehouseOf(backend, model, folder)
                : backend.warehouse(folder, Optional.empty(), Optional.empty(), Settings.optionsOf(backend, model));
    }

    /** Where a scratch build finds the model's tables. */
    private Warehouse homeOf(Backend backend, Model model) {
        return model.readsTables() ? settings.warehouseOf(backend, model, folder) : hostOfScratch(backend, model);
    }

    /** The project as one of the compared backends sees it: a URL or a schema that was given is the servers'. */
    private Loadstar compared(Backend backend) {
        boolean server = backend.capabilities().server();
        return with(new Settings(
                Optional.of(backend.name()),
                settings.url().filter(any -> server),
                settings.schema().filter(any -> server),
                settings.variables(),
                settings.environment()));
    }

    /** A model that has mistakes already is resolved without a warehouse, so that all of them are reported at once. */
    private Model soundModel() {
        Model model = settings.readModel(folder);
        if (!model.mistakes().isEmpty()) {
            resolve(model);
        }
        return model;
    }

    private Star resolve(Model model) {
        Optional<TableFinder> finder = Optional.of(model)
                .filter(sound -> sound.readsTables() && sound.mistakes().isEmpty())
                .map(settings::backendOf)
                .map(backend -> TableFinder.looking(backend, settings.warehouseOf(backend, model, folder)));
        try (SourceScanner survey = new SourceScanner(
                model,
                new SourceContext(folder, model.timezone(), false, progress),
                () -> settings.backendOf(model).name(),
                finder)) {
            return survey.resolve(progress::warned);
        }
    }

    private Loadstar with(Settings changed) {
        return new Loadstar(folder, changed, progress);
    }
}
