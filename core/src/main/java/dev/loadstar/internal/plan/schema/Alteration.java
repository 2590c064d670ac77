package dev.loadstar.internal.plan.schema;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Casts;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.plan.schema.SchemaChange.Alter;
import dev.loadstar.internal.plan.step.TableDefinition;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.sql.SqlStatement.Verb;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The DDL that takes one table to its new shape. A fact is empty by then; a dimension keeps its rows and keys. */
record Alteration(Alter change, Dialect dialect, boolean declaresKeys) {
    private static final String SCRATCH = "loadstar_reshaped";

    /** These come first, so that the engine carries the new names into the views and indexes that use them. */
    List<SqlStatement> renames() {
        List<SqlStatement> statements = new ArrayList<>();
        if (dialect.altering() != Dialect.Altering.NOTHING) {
            change.renames()
                    .forEach((from, to) ->
                            statements.add(alter(Sql.of("rename column {} to {}", Sql.name(from), Sql.name(to)))));
        }
        return statements;
    }

    /** These come before any table is dropped, since a role that goes may point at one. */
    List<SqlStatement> removals() {
        List<SqlStatement> statements = new ArrayList<>();
        if (!copies()) {
            if (declaresKeys && change.rekeys()) {
                Sql key = TableDefinition.keyName(change.table());
                statements.add(isFact() ? dropIndex(key) : alter(Sql.of("drop constraint if exists {}", key)));
            }
            change.dropped().forEach(column -> statements.add(TableDefinition.dropColumn(change.table(), column)));
        }
        return statements;
    }

    /** These come after the changes of the dimensions that it points at. */
    List<SqlStatement> additions() {
        if (copies()) {
            return copy();
        }
        List<SqlStatement> statements = new ArrayList<>();
        change.retyped().forEach(column -> statements.addAll(retype(column)));
        change.added().forEach(column -> statements.add(add(column)));
        List<Sql> labels = Lists.map(relabelled(), column -> Sql.of("{} = {}", Sql.name(column.name()), label(column)));
        if (!labels.isEmpty()) {
            statements.add(SqlStatement.update(Sql.of("update {table} set {labels} where {is_unknown}")
                    .with("table", change.table())
                    .with("labels", labels)
                    .with("is_unknown", isUnknown())));
        }
        if (declaresKeys && change.rekeys()) {
            statements.addAll(TableDefinition.factKey(change.table(), dialect));
            TableDefinition.naturalKey(change.table()).ifPresent(key -> statements.add(alter(Sql.of("add {}", key))));
        }
        return statements;
    }

    /** Whether the table is made anew, with only the columns that loadstar knows. */
    boolean copies() {
        return switch (dialect.altering()) {
            case EVERYTHING -> false;
            case NAMES_AND_ADDITIONS ->
                change.rekeys()
                        || !change.dropped().isEmpty()
                        || !change.retyped().isEmpty();
            case NOTHING -> true;
        };
    }

    private SqlStatement add(Column column) {
        Optional<Table.ForeignKey> role = TableDefinition.role(change.table(), column.name());
        if (role.isEmpty()) {
            return TableDefinition.addColumn(change.table(), column, dialect);
        }
        return alter(Sql.of("add column {column} not null default {unknown}{references}")
                .with("column", TableDefinition.column(column, dialect))
                .with("unknown", Dimension.UNKNOWN)
                .with("references", declaresKeys ? Sql.of(" {}", TableDefinition.references(role.get())) : Sql.EMPTY));
    }

    /** The values pass through a column of their own, since USING takes no subquery and a conversion may have one. */
    private List<SqlStatement> retype(Column column) {
        Table table = change.table();
        if (isFact()) {
            return List.of(TableDefinition.retypeColumn(table, column, Sql.raw("null"), dialect));
        }
        Column scratch = new Column(SCRATCH, column.type());
        Sql convert = Sql.of("update {table} as d set {scratch} = {converted}")
                .with("table", table)
                .with("scratch", scratch)
                .with("converted", converted(column));
        return List.of(
                TableDefinition.addColumn(table, scratch, dialect),
                SqlStatement.update(convert),
                TableDefinition.retypeColumn(table, column, Sql.name(SCRATCH), dialect),
                TableDefinition.dropColumn(table, SCRATCH));
    }

    /** Makes the table anew with its rows, and with new columns last, where ALTER would put them. */
    private List<SqlStatement> copy() {
        Table wanted = change.table();
        List<Column> kept = change.kept();
        Table table = new Table(
                wanted.name(),
                wanted.kind(),
                Lists.concat(kept, change.added()),
                wanted.primaryKey(),
                wanted.naturalKey(),
                wanted.references());
        List<SqlStatement> remake = Lists.concat(
                List.of(SqlStatement.dropTable(table.name())),
                TableDefinition.createWithKeys(table, dialect, declaresKeys));
        if (isFact()) {
            return remake;
        }
        List<Column> relabelled = relabelled();
        List<Sql> values = new ArrayList<>();
        for (Column column : table.columns()) {
            Sql value = kept.contains(column) ? converted(column) : initial(column);
            values.add(
                    relabelled.contains(column)
                            ? Sql.of("case when {is_unknown} then {label} else {value} end")
                                    .with("is_unknown", isUnknown())
                                    .with("label", label(column))
                                    .with("value", value)
                            : value);
        }
        Sql stored = Sql.of("select * from {}", Sql.table(table.name()));
        Sql converted = Sql.of("select {}\nfrom {} d", Sql.list(values), Sql.table(SCRATCH));
        return Lists.concat(
                List.of(dialect.createWorkTable(SCRATCH, stored, List.of())),
                remake,
                List.of(SqlStatement.insert(table, converted), SqlStatement.dropTable(SCRATCH)));
    }

    private Sql initial(Column column) {
        return TableDefinition.role(change.table(), column.name()).isPresent()
                ? Sql.number(Dimension.UNKNOWN)
                : dialect.render(new Expression.Literal(null, column.type()));
    }

    private Sql converted(Column column) {
        Column stored = change.storedAs(column);
        String name = dialect.altering() == Dialect.Altering.NOTHING ? stored.name() : column.name();
        return dialect.render(Casts.orNull(new Expression.Reference("d", name, stored.type()), column.type()));
    }

    /** The text columns whose value in the unknown member is not yet that of a new table. */
    private List<Column> relabelled() {
        Table before = change.renamed();
        return change.table().columns().stream()
                .filter(column -> !isFact() && column.type().equals(Type.TEXT))
                .filter(column -> !before.columns().contains(column)
                        || before.naturalKey().contains(column.name())
                                != change.table().naturalKey().contains(column.name()))
                .toList();
    }

    private Sql label(Column column) {
        boolean inKey = change.table().naturalKey().contains(column.name());
        return dialect.render(new Expression.Literal(inKey ? null : Dimension.UNKNOWN_TEXT, Type.TEXT));
    }

    private Sql isUnknown() {
        return Sql.of("{} = {}", Sql.name(change.table().primaryKey().get(0)), Sql.number(Dimension.UNKNOWN));
    }

    private boolean isFact() {
        return change.table().kind().isReloaded();
    }

    private SqlStatement alter(Sql action) {
        return SqlStatement.alter(change.table().name(), action);
    }

    private SqlStatement dropIndex(Sql index) {
        return new SqlStatement(
                Verb.INDEX, change.table().name(), Sql.of("drop index if exists {}", index), Optional.empty());
    }
}
