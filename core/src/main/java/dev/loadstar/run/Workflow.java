package dev.loadstar.run;

import java.nio.file.Path;
import java.util.List;

/**
 * What a scheduler needs in order to run a build piece by piece.
 *
 * @param project the project's folder, absolute
 * @param sources the sources' names, each after those that it reads
 */
public record Workflow(Path project, String backend, List<String> sources) {}
