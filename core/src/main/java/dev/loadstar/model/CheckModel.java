package dev.loadstar.model;

/** An entry of {@code checks}. */
public record CheckModel(Word name, Word condition, boolean warns) {}
