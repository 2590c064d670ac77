package dev.loadstar.tools.schedule;

import dev.loadstar.internal.model.Model;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Progress;
import dev.loadstar.state.PastRuns;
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
        Supplier<PastRuns> runs) {}
