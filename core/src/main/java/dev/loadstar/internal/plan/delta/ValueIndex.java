package dev.loadstar.internal.plan.delta;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.TableDefinition;
import dev.loadstar.internal.plan.step.Workspace;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Set;

/**
 * An index on values that are computed from a staged row, such as a trimmed code or a timestamp's day. No engine indexes
 * every expression, so this is a table of the values with each row's identity. It catches up whenever it is used.
 */
record ValueIndex(Workspace work, StoredTable staging, List<Expression> values) {
    /** A staged row never changes, but for the batch that ends it. */
    static boolean canHold(StoredTable table, Expression value) {
        return table.table().kind() == Table.Kind.STAGING
                && Expressions.references(value).stream()
                        .noneMatch(column -> column.column().equals(Table.UNTIL.name()));
    }

    /** The identities of the rows that have one of some keys. Some may be of rows that have gone. */
    Keys rowsWith(Keys keys) {
        StoredTable index = StoredTable.unchanged(table(), staging.size());
        catchUp(index);
        List<Reference> columns = index.scan("t").columns();
        List<Reference> id = columns.subList(values.size(), columns.size());
        Sql found = new Probe(work, index)
                .rows(Lists.map(id, Reference::column), keys.over(columns.subList(0, values.size())), Clauses.ALWAYS);
        Keys rows = Keys.of(keys.tables(), WorkTables.given(Sql.of("({})", found), WorkTables.named(id)), id);
        // A query needs a shape to be written for.
        return rows.isEmpty() ? new Keys(rows.tables(), rows.table(), rows.values(), List.of(Set.of()), 0) : rows;
    }

    private Table table() {
        List<Column> key = Clauses.keyColumns(Lists.map(values, value -> new Column("", value.type())));
        String name = TableNames.valueIndexes(staging.name())
                + Fingerprint.of(Sql.list(computed()).toString()).substring(0, 16);
        return new Table(
                name, Table.Kind.STAGING, Lists.concat(key, StoredTable.ROW_ID), List.of(), List.of(), List.of());
    }

    private List<Sql> computed() {
        return Lists.map(values, value -> work.dialect().render(Probe.ofRow(value)));
    }

    /** Batch ids only grow, so the rows that it lacks are those past its last. */
    private void catchUp(StoredTable index) {
        long last = 0;
        if (work.exists(index.name())) {
            for (Sql piece : work.pieces(index.name())) {
                last = Math.max(last, work.number(Sql.of("select max(t._batch) from {} t", piece)));
            }
        } else {
            work.execute(TableDefinition.createDispensable(index.table(), work.dialect()));
        }
        staging.index(work, StoredTable.ROW_ID);
        Sql rows = Sql.of("select {values}, t._batch, t._row from {staging} t where t._batch > {last}")
                .with("values", computed())
                .with("staging", staging.table())
                .with("last", last);
        work.execute(SqlStatement.insert(index.table(), rows));
        index.index(work, StoredTable.ROW_ID);
    }
}
