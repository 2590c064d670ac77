package dev.loadstar.tools.init.types;

import dev.loadstar.type.Type;
import java.util.LinkedHashMap;
import java.util.Map;

/** A column's type, and the options that say how its cells are written, such as {@code format}. */
public record Declared(Type type, Map<String, String> options) {
    public static Declared as(Type type) {
        return new Declared(type, Map.of());
    }

    public Declared with(String option, String value) {
        Map<String, String> more = new LinkedHashMap<>(options);
        more.put(option, value);
        return new Declared(type, more);
    }
}
