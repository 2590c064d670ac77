package dev.loadstar.internal.plan.schema;

import dev.loadstar.internal.expression.Casts;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.plan.schema.SchemaChange.Alter;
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
import java.util.stream.Stream;

/** The DDL that takes one table to its new shape. A fact is empty by then; a dimension keeps its rows and keys. */
public record Alteration(Alter change, Dialect dialect, boolean declaresKeys) {
    private static final String SCRATCH = "loadstar_reshaped";

    /** These come first, so that the engine carries the new names into the views and indexes that use them. */
    public List<SqlStatement> renames() {
        return dialect.altering() == Dialect.Altering.NOTHING
                ? List.of()
                : change.renames().entrySet().stream()
                        .map(names ->
                                alter("rename column {} to {}", Sql.name(names.getKey()), Sql.name(names.getValue())))
                        .toList();
    }

    /** These come before any table is dropped, since a role that goes may point at one. */
    public List<SqlStatement> removals() {
        List<SqlStatement> statements = new ArrayList<>();
        if (!copies()) {
            if (declaresKeys && change.rekeys()) {
                Sql key = TableDefinition.keyName(change.table());
                statements.add(isFact() ? dropIndex(key) : alter("drop constraint if exists {}", key));
            }
            change.dropped().forEach(column -> statements.add(alter("drop column {}", Sql.name(column))));
        }
        return statements;
    }

    /** These come after the changes of the dimensions that it points at. */
    public List<SqlStatement> additions() {
        if (copies()) {
            return copy();
        }
        List<SqlStatement> statements = new ArrayList<>();
        change.retyped().forEach(column -> statements.addAll(retype(column)));
        change.added().forEach(column -> statements.addAll(add(column)));
        List<Sql> labels = relabelled().stream()
                .map(column -> Sql.of("{} = {}", Sql.name(column.name()), label(column)))
                .toList();
        if (!labels.isEmpty()) {
            statements.add(
                    SqlStatement.update(Sql.of("update {} set {} where {}", name(), Sql.list(labels), isUnknown())));
        }
        if (declaresKeys && change.rekeys()) {
            statements.addAll(TableDefinition.factKey(change.table(), dialect));
            TableDefinition.naturalKey(change.table()).ifPresent(key -> statements.add(alter("add {}", key)));
        }
        return statements;
    }

    /** Whether the table is made anew, with only the columns that loadstar knows. */
    public boolean copies() {
        return switch (dialect.altering()) {
            case EVERYTHING -> false;
            case NAMES_AND_ADDITIONS ->
                change.rekeys()
                        || !change.dropped().isEmpty()
                        || !change.retyped().isEmpty();
            case NOTHING -> true;
        };
    }

    private List<SqlStatement> add(Column column) {
        Sql added = Sql.name(column.name());
        Optional<Table.ForeignKey> role = TableDefinition.role(change.table(), column.name());
        if (role.isEmpty()) {
            return List.of(alter("add column {} {}", added, type(column)));
        }
        Sql target = declaresKeys
                ? Sql.of(
                        " references {} ({})",
                        Sql.table(role.get().table()),
                        Sql.name(role.get().key()))
                : Sql.EMPTY;
        return List.of(alter(
                "add column {} {} not null default {}{}", added, type(column), Sql.number(Dimension.UNKNOWN), target));
    }

    /** The values pass through a column of their own, since USING takes no subquery and a conversion may have one. */
    private List<SqlStatement> retype(Column column) {
        Sql retyped = Sql.name(column.name());
        if (isFact()) {
            return List.of(alter("alter column {} type {} using null", retyped, type(column)));
        }
        Sql scratch = Sql.name(SCRATCH);
        return List.of(
                alter("add column {} {}", scratch, type(column)),
                SqlStatement.update(Sql.of("update {} as d set {} = {}", name(), scratch, converted(column))),
                alter("alter column {} type {} using {}", retyped, type(column), scratch),
                alter("drop column {}", scratch));
    }

    /** Makes the table anew with its rows, and with new columns last, where ALTER would put them. */
    private List<SqlStatement> copy() {
        Table wanted = change.table();
        List<Column> kept = change.kept();
        Table table = new Table(
                wanted.name(),
                wanted.kind(),
                Stream.concat(kept.stream(), change.added().stream()).toList(),
                wanted.primaryKey(),
                wanted.naturalKey(),
                wanted.references());
        List<SqlStatement> statements =
                new ArrayList<>(List.of(SqlStatement.dropTable(change.table().name())));
        statements.addAll(TableDefinition.createWithKeys(table, dialect, declaresKeys));
        if (isFact()) {
            return statements;
        }
        List<Column> relabelled = relabelled();
        List<Sql> values = new ArrayList<>();
        for (Column column : table.columns()) {
            Sql value = kept.contains(column) ? converted(column) : initial(column);
            values.add(
                    relabelled.contains(column)
                            ? Sql.of("case when {} then {} else {} end", isUnknown(), label(column), value)
                            : value);
        }
        Sql scratch = Sql.table(SCRATCH);
        statements.add(0, dialect.createWorkTable(SCRATCH, Sql.of("select * from {}", name()), List.of()));
        statements.add(SqlStatement.insert(Sql.of(
                "insert into {} ({})\nselect {}\nfrom {} d",
                name(),
                Sql.names(table.columnNames()),
                Sql.list(values),
                scratch)));
        statements.add(SqlStatement.dropTable(SCRATCH));
        return statements;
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
        return change.table().kind() == Table.Kind.FACT;
    }

    private Sql type(Column column) {
        return Sql.raw(dialect.columnType(column.type()));
    }

    private Sql name() {
        return Sql.table(change.table().name());
    }

    private SqlStatement alter(String action, Sql... arguments) {
        return SqlStatement.alter(change.table().name(), Sql.of(action, arguments));
    }

    private SqlStatement dropIndex(Sql index) {
        return new SqlStatement(
                Verb.INDEX, change.table().name(), Sql.of("drop index if exists {}", index), Optional.empty());
    }
}
