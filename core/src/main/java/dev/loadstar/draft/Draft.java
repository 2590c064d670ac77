package dev.loadstar.draft;

import dev.loadstar.ledger.Ledger;
import java.nio.file.Path;
import java.util.List;

/**
 * A model that was drafted and written.
 *
 * @param trial the account of its build in a scratch warehouse
 * @param warnings what was assumed or found broken; the model's comments say the same
 */
public record Draft(Path file, Ledger trial, List<String> warnings) {}
