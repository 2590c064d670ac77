package dev.loadstar.internal.plan.schema;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Casts;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.schema.SchemaChange.Alter;
import dev.loadstar.internal.plan.step.Assert;
import dev.loadstar.internal.plan.step.Migrate;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.TableDefinition;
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
public record MigrationSteps(Star star, SchemaDiff schema, Request request, SqlContext context) {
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
                .map(dimension -> new DimensionSql(context, dimension).unknownMember())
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
        for (Column column : SchemaLosses.widenedNumbers(change)) {
            boolean inKey = SchemaLosses.keyOf(table).contains(column.name());
            Column stored = change.storedAs(column);
            Expression value = new Expression.Reference("d", stored.name(), stored.type());
            Sql shown = context.render(value);
            Sql andBack = context.render(Casts.orNull(Casts.orNull(value, column.type()), stored.type()));
            Sql misfits = Sql.of(
                    "from {} d where {}",
                    Sql.table(table.name()),
                    context.dialect().differs(shown, andBack));
            String headline = table.name() + "." + column.name() + " changes from " + stored.type() + " to "
                    + column.type() + ", which cannot hold its value in";
            String advice = "Choose a wider type, or build with " + (inKey ? "--rebuild " : "")
                    + "--allow-loss to let them go.";
            if (inKey || !request.allowLoss()) {
                steps.add(Offenders.rows(misfits, List.of(shown), List.of(stored), Sql.number(1))
                        .refuse(headline, "row", advice));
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
                roles = Lists.filter(
                        table.references(),
                        role -> schema.emptying(role.table()).isPresent());
            }
            if (table.kind().isReloaded() && !roles.isEmpty()) {
                steps.add(Write.deleteAll(table));
            } else {
                roles.forEach(role -> steps.add(release(table, role)));
            }
        }
        schema.all(SchemaChange.Empty.class).forEach(empty -> steps.add(Write.delete(empty.table(), leaving(empty))));
        return steps;
    }

    private Step release(Table child, Table.ForeignKey role) {
        Sql pointsAtLeaving = Sql.of("{role} in (select {key} from {dimension} where {leaving})")
                .with("role", Sql.name(role.column()))
                .with("key", Sql.name(role.key()))
                .with("dimension", Sql.table(role.table()))
                .with("leaving", leaving(schema.emptying(role.table()).orElseThrow()));
        return DimensionSql.pointAtUnknown(child, role, pointsAtLeaving);
    }

    private static Sql leaving(SchemaChange.Empty empty) {
        Sql isReal = Sql.of("{} <> {}", Sql.name(empty.table().primaryKey().get(0)), Sql.number(Dimension.UNKNOWN));
        return empty.keepsCurrent() ? Sql.of("{} and not {}", isReal, Sql.name(Table.IS_CURRENT.name())) : isReal;
    }

    private List<Reshaping> reshaping() {
        List<Reshaping> tables = new ArrayList<>();
        schema.all(SchemaChange.Drop.class).forEach(drop -> tables.add(Reshaping.dropping(drop.table())));
        for (Alter change : schema.all(Alter.class)) {
            List<String> columns = Lists.concat(change.dropped(), Lists.map(change.retyped(), Column::name));
            List<String> lost = Lists.filter(
                    change.dropped(), name -> !change.table().columnNames().contains(name));
            tables.add(new Reshaping(change.table().name(), false, columns, lost, change.renames()));
        }
        return tables;
    }
}
