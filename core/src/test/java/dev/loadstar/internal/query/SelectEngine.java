package dev.loadstar.internal.query;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.ExpressionEngine;
import dev.loadstar.internal.graph.Transform;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;

/** Runs queries over tables of a scratch warehouse. */
public final class SelectEngine {
    private final ExpressionEngine engine;
    private final PlainTables tables = new PlainTables(new HashMap<>());

    public SelectEngine(ExpressionEngine engine) {
        this.engine = engine;
    }

    public void create(String table, List<Column> columns, List<List<Object>> rows) throws SQLException {
        engine.create(table, columns, rows);
        tables.columns().put(table, columns);
    }

    /** As a saved query gives them. */
    public List<List<Object>> rows(String text) throws SQLException {
        Select select = tables.compile(text);
        return engine.rows(
                SqlWriter.write(select, engine.dialect()).toString(),
                Lists.map(select.columns().values(), Expression::type));
    }

    /** As a transform stores them. */
    public List<List<Object>> stored(String text) throws SQLException {
        Select select = tables.compile(text);
        List<Column> columns = Lists.map(
                select.columns().entrySet(),
                column -> new Column(column.getKey(), column.getValue().type()));
        Table table = new Table(
                "stored_rows",
                Table.Kind.STAGING,
                Lists.concat(columns, List.of(Table.ROW)),
                List.of(),
                List.of(),
                List.of());
        engine.create(table.name(), table.columns(), List.of());
        engine.execute(new Transform(select, "", Transform.Derivation.of(List.of()))
                .insert(table, 1, engine.dialect())
                .sql()
                .toString());
        return engine.rows(
                Sql.of(
                                "select {} from stored_rows order by {}",
                                Sql.names(Lists.map(columns, Column::name)),
                                Sql.name(Table.ROW.name()))
                        .toString(),
                Lists.map(columns, Column::type));
    }
}
