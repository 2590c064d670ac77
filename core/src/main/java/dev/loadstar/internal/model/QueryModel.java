package dev.loadstar.internal.model;

import dev.loadstar.model.Word;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A query in the engine's own SQL: one for all backends, or one for each.
 *
 * @param of the query for a backend, as written; empty after a mistake. Variables are needed only once it is asked for.
 * @param isFor whether a backend has one
 */
public record QueryModel(Function<String, Optional<Word>> of, Predicate<String> isFor) {}
