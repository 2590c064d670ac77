package dev.loadstar.cli.rows;

import dev.loadstar.cli.output.Results;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.base.value.Values;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An array of objects, one to a line. Numbers keep every digit; what JSON has no type for is text. */
final class JsonPrinter implements RowPrinter {
    private final Results results;
    private final List<String> keys = new ArrayList<>();
    private boolean empty = true;

    JsonPrinter(Results results) {
        this.results = results;
    }

    /** A repeated name gets a number, since a reader would keep only one of two equal keys. */
    @Override
    public void columns(List<String> names) {
        Set<String> seen = new HashSet<>();
        Set<String> taken = new HashSet<>(names);
        for (String name : names) {
            String key = name;
            if (!seen.add(name)) {
                for (int repeat = 2; !taken.add(key); repeat++) {
                    key = name + "_" + repeat;
                }
            }
            keys.add(Json.write(key) + ":");
        }
    }

    @Override
    public void row(List<@Nullable Object> values) {
        StringJoiner object = new StringJoiner(",", empty ? "[\n{" : ",\n{", "}");
        for (int column = 0; column < values.size(); column++) {
            object.add(keys.get(column) + literal(values.get(column)));
        }
        results.data(object.toString());
        empty = false;
    }

    @Override
    public void finish() {
        results.line(empty ? "[]" : "\n]");
    }

    private static String literal(@Nullable Object value) {
        if (value == null) {
            return "null";
        }
        boolean bare = value instanceof Double number
                ? Double.isFinite(number)
                : value instanceof Number || value instanceof Boolean;
        return bare ? Values.format(value) : Json.write(Values.format(value));
    }
}
