package dev.loadstar.expression.render;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Keeps SQL in proportion to its expression, although templates repeat their arguments. */
final class Sharing {
    /** Naming a value costs more than computing a short one again, so up to this many characters are repeated. */
    private static final int MOST_REPEATED = 1200;

    private static final int SHORT = 100;

    private Sharing() {}

    static String apply(Basics engine, List<String> values, Function<List<String>, String> template) {
        List<String> arguments = new ArrayList<>(values);
        Map<String, String> bound = new LinkedHashMap<>();
        for (int i = 0; i < values.size(); i++) {
            String value = values.get(i);
            if (value.length() <= SHORT) {
                continue;
            }
            // The name follows from the value, so an expression renders alike in a select list and a GROUP BY.
            String name = "_v" + i + "_" + Integer.toHexString(value.hashCode());
            arguments.set(i, engine.variable(name));
            long repeats = template.apply(arguments).split(name, -1).length - 2L;
            if (repeats * value.length() > MOST_REPEATED) {
                bound.put(name, value);
            } else {
                arguments.set(i, value);
            }
        }
        String sql = template.apply(arguments);
        for (Map.Entry<String, String> entry : bound.entrySet()) {
            sql = engine.bind(entry.getKey(), entry.getValue(), sql);
        }
        return sql;
    }
}
