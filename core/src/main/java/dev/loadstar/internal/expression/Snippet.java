package dev.loadstar.internal.expression;

import java.util.Map;
import java.util.Objects;

/** Loadstar's own expressions, written in the model's language so that they mean the same on every backend. */
public final class Snippet {
    private Snippet() {}

    public static Expression compile(String text, Map<String, ? extends Expression> names) {
        return Typer.type(Parser.parse(text), name -> Objects.requireNonNull(names.get(name.name()), name.name()));
    }
}
