package dev.loadstar.run;

import dev.loadstar.internal.model.Model;
import java.nio.file.Path;
import java.util.List;

/**
 * What a scheduler needs in order to run a build piece by piece.
 *
 * @param project the project's folder, absolute
 * @param sources the sources' names, each after those that it reads
 */
public record Workflow(Path project, Model model, String backend, List<String> sources) {}
