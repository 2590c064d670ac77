package dev.loadstar.schema;

import dev.loadstar.sql.Table;

/** One change of the star's schema. */
public sealed interface SchemaChange {
    Table table();

    record Create(Table table) implements SchemaChange {}

    record Drop(Table table) implements SchemaChange {}
}
