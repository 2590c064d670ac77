package dev.loadstar.internal.model;

import java.util.Optional;
import java.util.function.Function;

/**
 * The table that a source reads inside the warehouse: one for all backends, or one for each.
 *
 * @param of its name on a backend; empty after a mistake. Variables are needed only once it is asked for.
 */
public record TableModel(Function<String, Optional<TableName>> of) {}
