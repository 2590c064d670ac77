package dev.loadstar.schema;

import dev.loadstar.sql.Table;

/** One change of the star's schema. */
public sealed interface SchemaChange {
    Table table();

    record Create(Table table) implements SchemaChange {}

    record Drop(Table table) implements SchemaChange {}

    /** A fact keeps its columns, and gets another key. */
    record Rekey(Table before, Table table) implements SchemaChange {}
}
