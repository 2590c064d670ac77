package dev.loadstar.internal.plan.schema;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One change of the star's schema. */
public sealed interface SchemaChange {
    Table table();

    record Create(Table table) implements SchemaChange {}

    record Drop(Table table) implements SchemaChange {}

    /**
     * A table stays, with other columns or keys.
     *
     * @param stored its shape in the warehouse
     * @param renames by the stored name of a column, its new one
     * @param repointed the key columns of roles whose dimension is another table now, so that their values are void
     */
    record Alter(Table stored, Table table, Map<String, String> renames, Set<String> repointed)
            implements SchemaChange {
        /** The stored shape, with the columns under their new names. */
        Table renamed() {
            return new Table(
                    stored.name(),
                    stored.kind(),
                    Lists.map(stored.columns(), column -> new Column(newName(column.name()), column.type())),
                    Lists.map(stored.primaryKey(), this::newName),
                    Lists.map(stored.naturalKey(), this::newName),
                    stored.references());
        }

        private String newName(String column) {
            return renames.getOrDefault(column, column);
        }

        /** A column as the warehouse has it. */
        Column storedAs(Column column) {
            return stored.columns().get(renamed().columnNames().indexOf(column.name()));
        }

        /** The model's columns that keep their values, in the stored order. */
        List<Column> kept() {
            List<String> wanted = table.columnNames();
            return renamed().columnNames().stream()
                    .filter(name -> wanted.contains(name) && !repointed.contains(name))
                    .map(table::column)
                    .toList();
        }

        List<Column> added() {
            List<Column> kept = kept();
            return Lists.filter(table.columns(), column -> !kept.contains(column));
        }

        List<String> dropped() {
            List<String> kept = Lists.map(kept(), Column::name);
            return Lists.filter(renamed().columnNames(), name -> !kept.contains(name));
        }

        List<Column> retyped() {
            List<Column> before = renamed().columns();
            return Lists.filter(kept(), column -> !before.contains(column));
        }

        /** Whether other columns are unique now. */
        boolean rekeys() {
            return !renamed().primaryKey().equals(table.primaryKey())
                    || !renamed().uniqueKey().equals(table.uniqueKey());
        }
    }

    /**
     * A dimension's members go before its shape changes, all but the unknown one. Their keys are not used again.
     *
     * @param table its shape in the warehouse
     * @param keepsCurrent whether only the versions that have ended go
     */
    record Empty(Table table, boolean keepsCurrent) implements SchemaChange {}

    /** A table points at members that go, so it must find them again. */
    record Release(Table table, Table.ForeignKey role) implements SchemaChange {}
}
