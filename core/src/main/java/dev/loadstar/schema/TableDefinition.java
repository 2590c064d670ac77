package dev.loadstar.schema;

import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A table's shape as a CREATE TABLE statement. */
public final class TableDefinition {
    private TableDefinition() {}

    public static Sql create(Table table, Dialect dialect, boolean declaresKeys) {
        Set<String> required = new HashSet<>(table.primaryKey());
        table.references().forEach(reference -> required.add(reference.column()));
        List<Sql> lines = new ArrayList<>();
        for (Column column : table.columns()) {
            lines.add(Sql.of(
                    "{} {}{}",
                    Sql.name(column.name()),
                    Sql.raw(dialect.columnType(column.type())),
                    required.contains(column.name()) ? Sql.raw(" not null") : Sql.EMPTY));
        }
        if (declaresKeys) {
            if (!table.primaryKey().isEmpty()) {
                lines.add(Sql.of("primary key ({})", Sql.names(dialect.primaryKey(table))));
            }
            if (!table.naturalKey().isEmpty()) {
                lines.add(Sql.of("unique ({})", Sql.names(table.naturalKey())));
            }
            for (Table.ForeignKey key : table.references()) {
                lines.add(Sql.of(
                        "foreign key ({}) references {} ({})",
                        Sql.name(key.column()),
                        Sql.table(key.table()),
                        Sql.name(key.key())));
            }
        }
        return Sql.of(
                "create table {} (\n  {}\n) {}",
                Sql.table(table.name()),
                Sql.join(",\n  ", lines),
                dialect.tableOptions(table));
    }
}
