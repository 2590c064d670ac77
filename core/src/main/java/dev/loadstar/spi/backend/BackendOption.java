package dev.loadstar.spi.backend;

import java.util.function.Predicate;

/**
 * A key that a backend takes under its name in the model's {@code backends}.
 *
 * @param expected what a valid value is, for the message about one that is not
 */
public record BackendOption(String name, Predicate<String> accepts, String expected) {}
