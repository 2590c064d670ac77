package dev.loadstar.internal.model;

import dev.loadstar.internal.model.yaml.ByBackend;
import dev.loadstar.internal.model.yaml.Item;
import java.util.Optional;
import java.util.function.Function;

/**
 * The table that a source reads inside the warehouse: one for all backends, or one for each.
 *
 * @param of its name on a backend; empty after a mistake. Variables are needed only once it is asked for.
 */
public record TableModel(Function<String, Optional<TableName>> of) {
    public static TableModel read(Item table) {
        if (!table.isMapping()) {
            Optional<TableName> common = name(table);
            return new TableModel(backend -> common);
        }
        ByBackend entries = new ByBackend(table, "name", "schema.table");
        return new TableModel(backend -> entries.require(backend).flatMap(TableModel::name));
    }

    private static Optional<TableName> name(Item item) {
        return item.parsed(
                TableName::parse,
                "a name such as orders, sales.orders or lake.sales.orders, with any unusual part in double quotes");
    }
}
