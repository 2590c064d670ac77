package dev.loadstar.internal.plan.schema;

import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.sql.SqlStatement.Verb;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Tables and their changes as DDL. */
public final class TableDefinition {
    private TableDefinition() {}

    /** One of the star's tables. */
    public static List<SqlStatement> createWithKeys(Table table, Dialect dialect, boolean declaresKeys) {
        List<SqlStatement> statements = new ArrayList<>(List.of(create(table, dialect, declaresKeys)));
        statements.addAll(declaresKeys ? factKey(table, dialect) : List.of());
        return statements;
    }

    static List<SqlStatement> factKey(Table table, Dialect dialect) {
        return table.kind() == Table.Kind.FACT && !table.primaryKey().isEmpty()
                ? List.of(SqlStatement.index(Sql.of(
                        "create unique index {} on {} ({})",
                        keyName(table),
                        Sql.table(table.name()),
                        Sql.names(dialect.primaryKey(table)))))
                : List.of();
    }

    static Optional<Sql> naturalKey(Table table) {
        return table.naturalKey().isEmpty()
                ? Optional.empty()
                : Optional.of(Sql.of("constraint {} unique ({})", keyName(table), Sql.names(table.uniqueKey())));
    }

    /** A key has a name so that a later migration can replace it. */
    static Sql keyName(Table table) {
        return Sql.name("loadstar_key_" + Fingerprint.of(table.name()).substring(0, 16));
    }

    static Optional<Table.ForeignKey> role(Table table, String column) {
        return table.references().stream()
                .filter(key -> key.column().equals(column))
                .findFirst();
    }

    /** Empties a table without keys, and gives it a shape. In place where that can be, so that its grants stay. */
    public static List<SqlStatement> startOver(Table before, Table table, Dialect dialect) {
        Sql name = Sql.table(table.name());
        if (dialect.altering() != Dialect.Altering.EVERYTHING) {
            return List.of(SqlStatement.dropTable(table.name()), create(table, dialect, false));
        }
        List<SqlStatement> statements =
                new ArrayList<>(List.of(SqlStatement.delete(Sql.of("truncate table {}", name))));
        for (Column column : table.columns()) {
            if (before.columnNames().contains(column.name())
                    && !before.columns().contains(column)) {
                statements.add(SqlStatement.of(
                        Verb.ALTER_TABLE,
                        Sql.of(
                                "alter table {} alter column {} type {} using null",
                                name,
                                Sql.name(column.name()),
                                Sql.raw(dialect.columnType(column.type())))));
            }
        }
        statements.addAll(addAndDropColumns(before, table, dialect));
        return statements;
    }

    /** Gives a table the columns of another shape. Those that both have keep their types. */
    public static List<SqlStatement> addAndDropColumns(Table before, Table table, Dialect dialect) {
        Sql name = Sql.table(table.name());
        return Stream.concat(
                        table.columns().stream()
                                .filter(column -> !before.columnNames().contains(column.name()))
                                .map(column -> SqlStatement.of(
                                        Verb.ALTER_TABLE,
                                        Sql.of(
                                                "alter table {} add column {} {}",
                                                name,
                                                Sql.name(column.name()),
                                                Sql.raw(dialect.columnType(column.type()))))),
                        before.columns().stream()
                                .filter(column -> !table.columnNames().contains(column.name()))
                                .map(column -> SqlStatement.of(
                                        Verb.ALTER_TABLE,
                                        Sql.of("alter table {} drop column {}", name, Sql.name(column.name())))))
                .toList();
    }

    /** A table that is dropped before its transaction ends. */
    public static SqlStatement createTransient(Table table, Dialect dialect) {
        return SqlStatement.of(Verb.CREATE_WORK_TABLE, define(dialect.createTransient(), table, dialect, false));
    }

    public static SqlStatement create(Table table, Dialect dialect, boolean declaresKeys) {
        return SqlStatement.of(Verb.CREATE_TABLE, define(Sql.raw("create table"), table, dialect, declaresKeys));
    }

    private static Sql define(Sql verb, Table table, Dialect dialect, boolean declaresKeys) {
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
            naturalKey(table).ifPresent(lines::add);
            for (Table.ForeignKey key : table.references()) {
                lines.add(Sql.of(
                        "foreign key ({}) references {} ({})",
                        Sql.name(key.column()),
                        Sql.table(key.table()),
                        Sql.name(key.key())));
            }
        } else {
            lines.addAll(dialect.indexes(table));
        }
        return Sql.of(
                "{} {} (\n  {}\n) {}",
                verb,
                Sql.table(table.name()),
                Sql.join(",\n  ", lines),
                dialect.tableOptions(table));
    }
}
