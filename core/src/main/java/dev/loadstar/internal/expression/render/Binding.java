package dev.loadstar.internal.expression.render;

import dev.loadstar.type.Type;

/** A name for a value, which is given as SQL. */
public record Binding(String name, String value, Type type) {}
