package dev.loadstar.tools.schedule;

import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.project.Project;
import dev.loadstar.internal.project.RecordedRuns;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Progress;
import dev.loadstar.run.BuildOptions;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * What a scheduler needs of a project. Each call reads the model anew.
 *
 * @param model with its mistakes in it
 */
public record Job(
        Path folder,
        Map<String, String> environment,
        Supplier<Model> model,
        Function<Progress, Ledger> build,
        Supplier<RecordedRuns> runs) {
    public static Job of(Project project) {
        return new Job(
                project.folder(),
                project.settings().environment(),
                project::readModel,
                progress -> new Project(project.folder(), project.settings(), progress)
                        .build(BuildOptions.DEFAULT)
                        .runWithScripts(),
                project::runs);
    }
}
