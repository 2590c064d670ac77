package dev.loadstar.tools.init.types;

import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.base.text.Names;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The texts and numbers inside a column of JSON text, as if each key were a column. */
public final class JsonLeaves {
    private static final int MOST_NAMES = 10_000;

    /** The key of the text of an XML element that also has attributes. */
    private static final String OWN_TEXT = "#text";

    private final Map<String, List<String>> leaves = new LinkedHashMap<>();
    private final int most;

    private JsonLeaves(int most) {
        this.most = most;
    }

    /** At most so many values for each name. A leaf has two: {@code number}, and with its owner's, {@code card_number}. */
    public static Map<String, List<String>> of(String column, List<String> cells, int most) {
        JsonLeaves found = new JsonLeaves(most);
        for (String cell : cells) {
            if (cell.startsWith("[") || cell.startsWith("{")) {
                found.add(column, column, parsed(cell));
            }
        }
        return found.leaves;
    }

    private static @Nullable Object parsed(String cell) {
        try {
            return Json.readObject("{\"cell\":" + cell + "}").get("cell");
        } catch (UncheckedIOException notJson) {
            return null;
        }
    }

    private void add(String name, String withOwner, @Nullable Object value) {
        if (value instanceof Map<?, ?> object) {
            object.forEach((key, member) -> {
                String inner = Names.snakeCase(String.valueOf(key));
                if (key.equals(OWN_TEXT)) {
                    add(name, withOwner, member);
                } else {
                    add(inner, name.replaceFirst("s$", "") + "_" + inner, member);
                }
            });
        } else if (value instanceof List<?> items) {
            items.forEach(item -> add(name, withOwner, item));
        } else if (value instanceof String || value instanceof Number) {
            keep(name, value.toString());
            if (!withOwner.equals(name)) {
                keep(withOwner, value.toString());
            }
        }
    }

    private void keep(String name, String leaf) {
        if (leaves.size() < MOST_NAMES || leaves.containsKey(name)) {
            List<String> values = leaves.computeIfAbsent(name, any -> new ArrayList<>());
            if (values.size() < most && !values.contains(leaf)) {
                values.add(leaf);
            }
        }
    }
}
