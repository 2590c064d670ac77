package dev.loadstar.internal.plan.schema;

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
        public Table renamed() {
            return new Table(
                    stored.name(),
                    stored.kind(),
                    stored.columns().stream()
                            .map(column -> new Column(newName(column.name()), column.type()))
                            .toList(),
                    stored.primaryKey().stream().map(this::newName).toList(),
                    stored.naturalKey().stream().map(this::newName).toList(),
                    stored.references());
        }

        private String newName(String column) {
            return renames.getOrDefault(column, column);
        }

        /** A column as the warehouse has it. */
        public Column storedAs(Column column) {
            return stored.columns().get(renamed().columnNames().indexOf(column.name()));
        }

        /** The model's columns that keep their values, in the stored order. */
        public List<Column> kept() {
            List<String> wanted = table.columnNames();
            return renamed().columnNames().stream()
                    .filter(name -> wanted.contains(name) && !repointed.contains(name))
                    .map(table::column)
                    .toList();
        }

        public List<Column> added() {
            List<Column> kept = kept();
            return table.columns().stream()
                    .filter(column -> !kept.contains(column))
                    .toList();
        }

        public List<String> dropped() {
            List<String> kept = kept().stream().map(Column::name).toList();
            return renamed().columnNames().stream()
                    .filter(name -> !kept.contains(name))
                    .toList();
        }

        public List<Column> retyped() {
            List<Column> before = renamed().columns();
            return kept().stream().filter(column -> !before.contains(column)).toList();
        }

        /** Whether other columns are unique now. */
        public boolean rekeys() {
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
