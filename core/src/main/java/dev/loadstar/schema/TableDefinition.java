package dev.loadstar.schema;

import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.text.Fingerprint;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Tables and their changes as DDL. */
public final class TableDefinition {
    private TableDefinition() {}

    public static List<Sql> statements(SchemaChange change, Dialect dialect, boolean declaresKeys) {
        Table table = change.table();
        if (change instanceof SchemaChange.Drop) {
            return List.of(Sql.of("drop table {}", Sql.table(table.name())));
        }
        List<Sql> statements = new ArrayList<>();
        if (change instanceof SchemaChange.Create) {
            statements.add(create(table, dialect, declaresKeys));
        }
        // A fact's key is an index of its own, which can change without the table being dropped.
        if (declaresKeys && table.kind() == Table.Kind.FACT) {
            Sql index = Sql.name("loadstar_key_" + Fingerprint.of(table.name()).substring(0, 16));
            if (change instanceof SchemaChange.Rekey rekey
                    && !rekey.before().primaryKey().isEmpty()) {
                statements.add(Sql.of("drop index if exists {}", index));
            }
            if (!table.primaryKey().isEmpty()) {
                statements.add(Sql.of(
                        "create unique index {} on {} ({})",
                        index,
                        Sql.table(table.name()),
                        Sql.names(dialect.primaryKey(table))));
            }
        }
        return statements;
    }

    /** Gives a table the columns of another shape, where those that both have are of the same type. */
    public static List<Sql> addAndDropColumns(Table before, Table table, Dialect dialect) {
        Sql name = Sql.table(table.name());
        return Stream.concat(
                        table.columns().stream()
                                .filter(column -> !before.columns().contains(column))
                                .map(column -> Sql.of(
                                        "alter table {} add column {} {}",
                                        name,
                                        Sql.name(column.name()),
                                        Sql.raw(dialect.columnType(column.type())))),
                        before.columns().stream()
                                .filter(column -> !table.columns().contains(column))
                                .map(column -> Sql.of("alter table {} drop column {}", name, Sql.name(column.name()))))
                .toList();
    }

    public static Sql create(Table table, Dialect dialect, boolean declaresKeys) {
        boolean dimension = table.kind() == Table.Kind.DIMENSION;
        Set<String> required = new HashSet<>(dimension ? table.primaryKey() : List.of());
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
            if (dimension) {
                lines.add(Sql.of("primary key ({})", Sql.names(dialect.primaryKey(table))));
            }
            if (!table.naturalKey().isEmpty()) {
                lines.add(Sql.of("unique ({})", Sql.names(table.uniqueKey())));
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
