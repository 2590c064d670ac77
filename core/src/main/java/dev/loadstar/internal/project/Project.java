package dev.loadstar.internal.project;

import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.run.Build;
import dev.loadstar.internal.stage.relation.TableFinder;
import dev.loadstar.internal.stage.scan.SourceScanner;
import dev.loadstar.ledger.Progress;
import dev.loadstar.run.BuildOptions;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.source.SourceContext;
import java.nio.file.Path;
import java.util.Optional;

/** A project's folder with the caller's settings. It reads the model, and finds the backend and the warehouse for it. */
public record Project(Path folder, Settings settings, Progress progress) {
    /** Lets the tools reach the project behind a {@code Loadstar}, which has no public method for that. */
    public abstract static class Holder {
        protected final Project project;

        protected Holder(Project project) {
            this.project = project;
        }
    }

    public static Project of(Holder loadstar) {
        return loadstar.project;
    }

    /** The model, with its mistakes in it. */
    public Model readModel() {
        return settings.reader().read(folder);
    }

    /** The same for work that opens no source, and so does without the variables that only the sources use. */
    public Model readModelWithoutSources() {
        return settings.reader().excusingSources().read(folder);
    }

    /** The model, or a failure that lists its mistakes. No source is opened. */
    public Model validModel() {
        Model model = readModel();
        model.mistakes().failIfAny();
        return model;
    }

    /** The same, but a failure also lists the mistakes that only the sources' columns show, so all are told at once. */
    public Model modelToBuild() {
        Model model = readModel();
        if (!model.mistakes().isEmpty()) {
            resolve(model);
        }
        return model;
    }

    public Backend backend(Model model) {
        return settings.backendOf(model);
    }

    public Warehouse warehouse(Model model) {
        return settings.warehouseOf(backend(model), model, folder);
    }

    /** The warehouse beside which a scratch one is made. An embedded engine ignores the URL and the schema for that. */
    public Warehouse scratchHost(Model model) {
        Backend backend = backend(model);
        return backend.capabilities().server()
                ? warehouse(model)
                : backend.warehouse(folder, Optional.empty(), Optional.empty(), Settings.optionsOf(backend, model));
    }

    public Build build(BuildOptions options) {
        return build(options.takesStaged() ? validModel() : modelToBuild(), options);
    }

    public Build build(Model model, BuildOptions options) {
        return new Build(folder, model, backend(model), warehouse(model), options, progress);
    }

    /** A build in another warehouse. Sources that are tables of the project's own warehouse are still read there. */
    public Build scratchBuild(Model model, Warehouse scratch) {
        Warehouse home = model.readsTables() ? warehouse(model) : scratchHost(model);
        return new Build(folder, model, backend(model), scratch, BuildOptions.DEFAULT, progress, home);
    }

    public RecordedRuns runs() {
        Model model = readModelWithoutSources();
        return new RecordedRuns(backend(model), warehouse(model));
    }

    /** Resolves the model against the sources' columns. One that has mistakes already is resolved without a warehouse. */
    public Star resolve(Model model) {
        Optional<TableFinder> finder = model.readsTables() && model.mistakes().isEmpty()
                ? Optional.of(TableFinder.looking(backend(model), warehouse(model)))
                : Optional.empty();
        SourceContext context = new SourceContext(folder, model.timezone(), false, progress);
        try (SourceScanner scanner =
                new SourceScanner(model, context, () -> backend(model).name(), finder)) {
            return scanner.resolve(progress::warned);
        }
    }
}
