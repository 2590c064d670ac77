package dev.loadstar.internal.plan.schema;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Casts;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.rows.DimensionSql;
import dev.loadstar.internal.plan.schema.SchemaChange.Alter;
import dev.loadstar.internal.plan.step.Assert;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.Migrate;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.spi.backend.Reshaping;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The star's changes as one migration, and what must be so before it. The facts that change are empty by then. */
public record MigrationSteps(Star star, SchemaDiff schema, Request request, SqlContext writer) {
    public List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        schema.all(Alter.class).forEach(change -> steps.addAll(requireRoom(change)));
        schema.all(Alter.class).stream()
                .filter(change -> !request.allowLoss() && alteration(change).copies())
                .forEach(change -> steps.add(new Assert.NoAddedColumns(change.stored())));
        steps.addAll(emptying());
        List<SqlStatement> renames = new ArrayList<>();
        List<SqlStatement> statements = new ArrayList<>();
        for (Alter change : schema.all(Alter.class)) {
            renames.addAll(alteration(change).renames());
            statements.addAll(alteration(change).removals());
        }
        for (SchemaChange change : schema.changes()) {
            if (change instanceof SchemaChange.Drop) {
                statements.add(SqlStatement.dropTable(change.table().name()));
            } else if (change instanceof SchemaChange.Create) {
                statements.addAll(TableDefinition.createWithKeys(
                        change.table(),
                        request.dialect(),
                        request.capabilities().declaresKeys()));
                statements.addAll(unknownMember(change.table()));
            } else if (change instanceof Alter alter) {
                statements.addAll(alteration(alter).additions());
            }
        }
        if (!renames.isEmpty() || !statements.isEmpty()) {
            steps.add(new Migrate.Tables(
                    Optional.of(star.name() + " run " + request.run()),
                    renames,
                    statements,
                    reshaping(),
                    List.of(),
                    List.of()));
        }
        return steps;
    }

    private Alteration alteration(Alter change) {
        return new Alteration(change, request.dialect(), request.capabilities().declaresKeys());
    }

    /** Stored members get -1 for a new role, so a dimension that is created for it needs that member at once. */
    private List<SqlStatement> unknownMember(Table created) {
        boolean needed = schema.all(Alter.class).stream()
                .anyMatch(change -> change.table().kind() == Table.Kind.DIMENSION
                        && !change.repointed().isEmpty());
        return star.all(Dimension.class).stream()
                .filter(dimension -> needed && dimension.table().equals(created))
                .map(dimension -> ((Step.Run) new DimensionSql(writer, dimension).unknownMember()).statement())
                .toList();
    }

    /** A wider type of number loses nothing only if every stored value comes back from it. */
    private List<Step> requireRoom(Alter change) {
        Table table = change.table();
        if (table.kind() != Table.Kind.DIMENSION
                || schema.emptying(table.name())
                        .filter(empty -> !empty.keepsCurrent())
                        .isPresent()) {
            return List.of();
        }
        List<Step> steps = new ArrayList<>();
        for (Column column : SchemaDiff.widenedNumbers(change)) {
            boolean inKey = SchemaDiff.isInKey(table, column);
            Column stored = change.storedAs(column);
            Expression value = new Expression.Reference("d", stored.name(), stored.type());
            Sql shown = writer.render(value);
            Sql misfits = Sql.of(
                    "from {} d where {}",
                    Sql.table(table.name()),
                    writer.dialect()
                            .differs(
                                    shown,
                                    writer.render(Casts.orNull(Casts.orNull(value, column.type()), stored.type()))));
            if (inKey || !request.allowLoss()) {
                steps.add(new Search(
                        Sql.of("select count(*) {}", misfits),
                        table.name() + "." + column.name() + " changes from " + stored.type() + " to " + column.type()
                                + ", which cannot hold its value in",
                        "row",
                        Examples.of(
                                Sql.of("select {} {} order by 1 limit {}", shown, misfits, Sql.number(Examples.MOST)),
                                List.of(stored)),
                        "Choose a wider type, or build with " + (inKey ? "--rebuild " : "")
                                + "--allow-loss to let them go.",
                        Optional.of(Fault.MODEL)));
            }
        }
        return steps;
    }

    /** Deletes the members that a new shape has no place for, once nothing points at them. */
    private List<Step> emptying() {
        List<Step> steps = new ArrayList<>();
        for (SchemaChange change : schema.changes()) {
            Table table = change.table();
            List<Table.ForeignKey> roles = List.of();
            if (change instanceof SchemaChange.Release release && table.kind() == Table.Kind.DIMENSION) {
                roles = List.of(release.role());
            } else if (change instanceof SchemaChange.Drop) {
                roles = table.references().stream()
                        .filter(role -> schema.emptying(role.table()).isPresent())
                        .toList();
            }
            if (table.kind() == Table.Kind.FACT && !roles.isEmpty()) {
                steps.add(new Write.Delete(table, Optional.empty()));
            } else {
                roles.forEach(role -> steps.add(release(table, role)));
            }
        }
        schema.all(SchemaChange.Empty.class)
                .forEach(empty -> steps.add(new Write.Delete(empty.table(), Optional.of(leaving(empty)))));
        return steps;
    }

    private Step release(Table child, Table.ForeignKey role) {
        return Step.run(SqlStatement.update(Sql.of(
                "update {} set {} = {} where {} in (select {} from {} where {})",
                Sql.table(child.name()),
                Sql.name(role.column()),
                Sql.number(Dimension.UNKNOWN),
                Sql.name(role.column()),
                Sql.name(role.key()),
                Sql.table(role.table()),
                leaving(schema.emptying(role.table()).orElseThrow()))));
    }

    private static Sql leaving(SchemaChange.Empty empty) {
        return Sql.of(
                "{} <> {}{}",
                Sql.name(empty.table().primaryKey().get(0)),
                Sql.number(Dimension.UNKNOWN),
                empty.keepsCurrent() ? Sql.of(" and not {}", Sql.name(Table.IS_CURRENT.name())) : Sql.EMPTY);
    }

    private List<Reshaping> reshaping() {
        List<Reshaping> tables = new ArrayList<>();
        schema.all(SchemaChange.Drop.class).forEach(drop -> tables.add(Reshaping.dropping(drop.table())));
        for (Alter change : schema.all(Alter.class)) {
            List<String> columns = Lists.concat(
                    change.dropped(),
                    change.retyped().stream().map(Column::name).toList());
            List<String> lost = change.dropped().stream()
                    .filter(name -> !change.table().columnNames().contains(name))
                    .toList();
            tables.add(new Reshaping(change.table().name(), false, columns, lost, change.renames()));
        }
        return tables;
    }
}
