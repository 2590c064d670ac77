package dev.loadstar;

import dev.loadstar.answer.Answer;
import dev.loadstar.answer.Answers;
import dev.loadstar.compare.Comparison;
import dev.loadstar.draft.Draft;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.engine.ReadOnlyQuery;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.internal.project.Project;
import dev.loadstar.internal.project.Settings;
import dev.loadstar.internal.run.DryRun;
import dev.loadstar.internal.run.Profiling;
import dev.loadstar.internal.run.StagingRun;
import dev.loadstar.internal.stage.relation.StagingOrder;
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
import dev.loadstar.spi.tools.Tools;
import dev.loadstar.sql.Table;
import dev.loadstar.state.PastRuns;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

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
public final class Loadstar extends Project.Holder {
    private Loadstar(Path folder, Settings settings, Progress progress) {
        super(new Project(folder, settings, progress));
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
        return with(project.settings().withBackend(name));
    }

    /** Overrides the warehouse's URL in the environment and in the model. */
    public Loadstar url(String jdbcUrl) {
        return with(project.settings()
                .withAddress(Optional.of(jdbcUrl), project.settings().schema()));
    }

    /** Overrides the model's schema. It is created if it is missing. */
    public Loadstar schema(String schema) {
        return with(project.settings().withAddress(project.settings().url(), Optional.of(schema)));
    }

    /** Overrides one of the model's {@code vars}. */
    public Loadstar variable(String name, String value) {
        return with(project.settings().withVariable(name, value));
    }

    /** Replaces the process's environment as the source of {@code ${env:NAME}} and of the backends' URLs. */
    public Loadstar environment(Map<String, String> environment) {
        return with(project.settings().withEnvironment(environment));
    }

    public Loadstar progress(Progress listener) {
        return new Loadstar(project.folder(), project.settings(), listener);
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
        return project.build(options).runWithScripts();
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
        return new StagingRun(project.build(project.validModel(), options), sources).run();
    }

    /** The pieces of a build, for a scheduler. It needs neither the sources, nor their passwords, nor the warehouse. */
    public Workflow workflow() {
        Model model = project.readModelWithoutSources();
        model.mistakes().failIfAny();
        String backend = project.backend(model).name();
        return new Workflow(project.folder().toAbsolutePath().normalize(), backend, StagingOrder.of(model, backend));
    }

    /** The SQL that a build with these options would run. Nothing is changed, staged or recorded. */
    public Preview plan(BuildOptions options) {
        return new DryRun(project.build(options)).run();
    }

    /** Checks the model against the sources' columns, and returns the tables that a build would make. */
    public List<Table> validate() {
        return project.resolve(project.readModel()).tables();
    }

    /** Streams the result of one read-only query, written in the backend's own SQL. */
    public void sql(String query, RowSink sink) {
        Model model = project.readModelWithoutSources();
        ReadOnlyQuery.run(project.backend(model), project.warehouse(model), query, sink);
    }

    /** The whole result of one read-only query, held in memory. */
    public QueryResult sql(String query) {
        QueryResult result = QueryResult.empty();
        sql(query, result.filler());
        return result;
    }

    /** Opens the warehouse for questions. Close it soon: on some engines it keeps a build out. */
    public Answers answers() {
        Model model = project.readModelWithoutSources();
        return OpenWarehouse.open(model, project.backend(model), project.warehouse(model));
    }

    /** The warehouse's run history. */
    public PastRuns runs() {
        return project.runs();
    }

    /**
     * Builds on the model's {@code schedule}.
     *
     * @param state the folder in which it notes that a run failed; by default, one in the project
     */
    public Scheduler scheduler(Optional<Path> state, Scheduler.Listener listener) {
        return tools().scheduler(project, state, listener);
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
            return fetch(answers, answers.to(saved));
        }
    }

    private QueryResult fetch(Answers answers, Answer answer) {
        answer.warnings().forEach(project.progress()::warned);
        QueryResult result = answer.fetch();
        answers.requireSameTables();
        return result;
    }

    /** Builds in a scratch warehouse on each backend and compares the rows. A URL that was given is the servers'. */
    public Comparison compare(List<String> backends) {
        return tools().compare(project, backends);
    }

    /** Measures the sources, and tests the model's keys and lookups, in a scratch warehouse. */
    public Profile profile() {
        Model model = project.modelToBuild();
        return Profiling.run(project.scratchBuild(model, project.scratchHost(model)));
    }

    /**
     * Drafts the project's model from a file, a folder or a JDBC URL, and writes it unless there is one. The draft is
     * tried in a scratch warehouse of the chosen backend.
     */
    public Draft init(String from) {
        return tools().init(project, from, Optional.empty());
    }

    /** The same, for text files in another encoding than UTF-8, such as {@code windows-1252}. */
    public Draft init(String from, String encoding) {
        return tools().init(project, from, Optional.of(encoding));
    }

    private static Tools tools() {
        return ServiceLoader.load(Tools.class, Tools.class.getClassLoader())
                .findFirst()
                .orElseThrow(
                        () -> Fault.MODEL.failure(
                                "init, compare and scheduler need loadstar-tools, which comes with loadstar-sources. Put it on the class path."));
    }

    private Loadstar with(Settings changed) {
        return new Loadstar(project.folder(), changed, project.progress());
    }
}
