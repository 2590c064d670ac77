package dev.loadstar.internal.expression.render;

import dev.loadstar.internal.sql.Template;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Keeps SQL in proportion to its expression, although templates repeat their arguments. */
final class Sharing {
    /** Naming a value costs more than computing a short one again, so up to this many characters are repeated. */
    private static final int MOST_REPEATED = 1200;

    private static final int SHORT = 100;

    private Sharing() {}

    static String apply(
            RendererBase engine, List<String> values, List<Type> types, Function<List<String>, String> template) {
        List<String> arguments = new ArrayList<>(values);
        List<Binding> bound = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            String value = values.get(i);
            if (value.length() <= SHORT) {
                continue;
            }
            // The name follows from the value, so an expression renders alike in a select list and a GROUP BY.
            String name = "_v" + i + "_" + Integer.toHexString(value.hashCode());
            arguments.set(i, engine.fill(Template.VARIABLE, name));
            long repeats = template.apply(arguments).split(name, -1).length - 2L;
            if (repeats * value.length() > MOST_REPEATED) {
                bound.add(new Binding(name, value, types.get(i)));
            } else {
                arguments.set(i, value);
            }
        }
        return engine.bind(bound, template.apply(arguments));
    }
}
