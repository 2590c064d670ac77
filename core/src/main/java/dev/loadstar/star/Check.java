package dev.loadstar.star;

/** A condition on a table's rows, or on aggregates over them. The table is called {@link Input#RELATION}. */
public record Check(Formula condition, boolean warns) {}
