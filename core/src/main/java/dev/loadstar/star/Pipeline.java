package dev.loadstar.star;

import java.util.List;
import java.util.Optional;

/**
 * What decides which of the input's rows a dimension or a fact keeps: one row for each key, then the rules.
 *
 * @param key empty for a fact whose rows are all separate events
 */
public record Pipeline(Input input, List<Formula> key, Optional<Formula> latest, List<Formula> rules) {}
