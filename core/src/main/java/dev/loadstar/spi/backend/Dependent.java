package dev.loadstar.spi.backend;

import java.util.List;

/**
 * A user's view, index or trigger that a migration would break, lose or be refused for.
 *
 * @param name its kind and name, for a person
 * @param setAside the statements that take it out of the way
 * @param restore the statements that bring it back, which fail if it needs something that is gone
 */
public record Dependent(String name, List<String> setAside, List<String> restore) {}
