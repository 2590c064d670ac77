package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.base.Lists;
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

/** Tables and their changes as DDL. */
public final class TableDefinition {
    private TableDefinition() {}

    /** Creates one of the star's tables. */
    public static List<SqlStatement> createWithKeys(Table table, Dialect dialect, boolean declaresKeys) {
        return Lists.concat(
                List.of(create(table, dialect, declaresKeys)), declaresKeys ? factKey(table, dialect) : List.of());
    }

    public static List<SqlStatement> factKey(Table table, Dialect dialect) {
        if (!table.kind().isReloaded() || table.primaryKey().isEmpty()) {
            return List.of();
        }
        return List.of(SqlStatement.index(Sql.of("create unique index {name} on {table} ({key})")
                .with("name", keyName(table))
                .with("table", table)
                .with("key", Sql.names(dialect.primaryKey(table)))));
    }

    public static Optional<Sql> naturalKey(Table table) {
        return table.naturalKey().isEmpty()
                ? Optional.empty()
                : Optional.of(Sql.of("constraint {} unique ({})", keyName(table), Sql.names(table.uniqueKey())));
    }

    /** A key has a name so that a later migration can replace it. */
    public static Sql keyName(Table table) {
        return Sql.name("loadstar_key_" + Fingerprint.of(table.name()).substring(0, 16));
    }

    public static Optional<Table.ForeignKey> role(Table table, String column) {
        return table.references().stream()
                .filter(key -> key.column().equals(column))
                .findFirst();
    }

    /** Empties a table without keys, and gives it a shape. In place where that can be, so that its grants stay. */
    public static List<SqlStatement> startOver(Table before, Table table, Dialect dialect) {
        if (dialect.altering() != Dialect.Altering.EVERYTHING) {
            return List.of(SqlStatement.dropTable(table.name()), create(table, dialect, false));
        }
        List<SqlStatement> statements =
                new ArrayList<>(List.of(SqlStatement.delete(Sql.of("truncate table {}", Sql.table(table.name())))));
        for (Column column : table.columns()) {
            if (before.columnNames().contains(column.name())
                    && !before.columns().contains(column)) {
                statements.add(retypeColumn(table, column, Sql.raw("null"), dialect));
            }
        }
        statements.addAll(addAndDropColumns(before, table, dialect));
        return statements;
    }

    /** Gives a table the columns of another shape. Those that both have keep their types. */
    public static List<SqlStatement> addAndDropColumns(Table before, Table table, Dialect dialect) {
        List<Column> added =
                Lists.filter(table.columns(), column -> !before.columnNames().contains(column.name()));
        List<String> dropped =
                Lists.filter(before.columnNames(), name -> !table.columnNames().contains(name));
        return Lists.concat(
                Lists.map(added, column -> addColumn(table, column, dialect)),
                Lists.map(dropped, name -> dropColumn(table, name)));
    }

    public static SqlStatement addColumn(Table table, Column column, Dialect dialect) {
        return SqlStatement.alter(table.name(), Sql.of("add column {}", column(column, dialect)));
    }

    public static SqlStatement dropColumn(Table table, String column) {
        return SqlStatement.alter(table.name(), Sql.of("drop column {}", Sql.name(column)));
    }

    public static SqlStatement retypeColumn(Table table, Column column, Sql value, Dialect dialect) {
        return SqlStatement.alter(
                table.name(),
                Sql.of("alter column {column} type {type} using {value}")
                        .with("column", column)
                        .with("type", Sql.raw(dialect.columnType(column.type())))
                        .with("value", value));
    }

    public static Sql column(Column column, Dialect dialect) {
        return Sql.of("{} {}", Sql.name(column.name()), Sql.raw(dialect.columnType(column.type())));
    }

    public static Sql references(Table.ForeignKey role) {
        return Sql.of("references {} ({})", Sql.table(role.table()), Sql.name(role.key()));
    }

    /** A table that is dropped before its transaction ends. */
    public static SqlStatement createTransient(Table table, Dialect dialect) {
        return SqlStatement.of(Verb.CREATE_WORK_TABLE, define(dialect.createTransient(), table, dialect, false));
    }

    /** Creates a table that outlasts the build, but whose rows a crash or a replica may do without. */
    public static SqlStatement createDispensable(Table table, Dialect dialect) {
        return SqlStatement.of(Verb.CREATE_TABLE, define(dialect.createTransient(), table, dialect, false));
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
            lines.add(Sql.of(required.contains(column.name()) ? "{} not null" : "{}", column(column, dialect)));
        }
        if (declaresKeys) {
            if (dimension) {
                lines.add(Sql.of("primary key ({})", Sql.names(dialect.primaryKey(table))));
            }
            naturalKey(table).ifPresent(lines::add);
            for (Table.ForeignKey key : table.references()) {
                lines.add(Sql.of("foreign key ({}) {}", Sql.name(key.column()), references(key)));
            }
        } else {
            lines.addAll(dialect.indexes(table));
        }
        return Sql.of("{verb} {table} (\n  {lines}\n) {options}")
                .with("verb", verb)
                .with("table", table)
                .with("lines", Sql.join(",\n  ", lines))
                .with("options", dialect.tableOptions(table));
    }
}
