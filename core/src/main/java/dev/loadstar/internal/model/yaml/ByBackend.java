package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.model.QueryModel;
import dev.loadstar.internal.model.TableModel;
import dev.loadstar.internal.model.TableName;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Reads a value that is given once, or once for each backend. Any backend may be named: the model may be built elsewhere too. */
final class ByBackend {
    private ByBackend() {}

    static QueryModel query(Item sql) {
        Predicate<String> isFor = backend -> !sql.isMapping()
                || sql.entries().stream().anyMatch(entry -> entry.key().text().equals(backend));
        return new QueryModel(read(sql, Item::expression, "query", "select ..."), isFor);
    }

    static TableModel table(Item table) {
        String expected =
                "a name such as orders, sales.orders or lake.sales.orders, with any unusual part in double quotes";
        return new TableModel(read(table, item -> item.parsed(TableName::parse, expected), "name", "schema.table"));
    }

    private static <T> Function<String, Optional<T>> read(
            Item item, Function<Item, Optional<T>> reader, String noun, String example) {
        if (!item.isMapping()) {
            Optional<T> common = reader.apply(item);
            return backend -> common;
        }
        Map<String, Item> entries = new LinkedHashMap<>();
        item.entries().forEach(entry -> entries.put(entry.key().text(), entry));
        return backend -> {
            if (!entries.containsKey(backend)) {
                String given = entries.isEmpty() ? "" : ", only for " + String.join(", ", entries.keySet());
                item.mistakes()
                        .add(
                                item.key(),
                                "`" + item.key().text() + "` has no " + noun + " for " + backend + given + ". Add `"
                                        + backend + ": " + example + "`, or choose another --backend.");
            }
            return Optional.ofNullable(entries.get(backend)).flatMap(reader);
        };
    }
}
