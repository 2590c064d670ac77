package dev.loadstar.type;

/** A named, typed column of a table in the warehouse. */
public record Column(String name, Type type) {}
