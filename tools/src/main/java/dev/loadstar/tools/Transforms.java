package dev.loadstar.tools;

import dev.loadstar.Loadstar;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.project.Project;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells a model's transforms from its sources, also for a reader who lacks a variable that one of them uses. */
public final class Transforms {
    private Transforms() {}

    /** The names of their tables. */
    public static Set<String> tablesOf(Loadstar loadstar) {
        Model model = Project.of(loadstar).readModelWithoutSources();
        return model.sources().stream()
                .filter(source -> isTransform(source, model))
                .map(source -> TableNames.staging(source.name().text()))
                .collect(Collectors.toSet());
    }

    public static boolean isTransform(SourceModel source, Model model) {
        return Stream.of("select", "file")
                .anyMatch(key -> model.wording().option(source.name(), key).isPresent());
    }

    /** Whether it is a transform whose file or variables are missing. */
    public static boolean isUnreadable(SourceModel source, Model model) {
        return source.select().isEmpty() && isTransform(source, model);
    }
}
