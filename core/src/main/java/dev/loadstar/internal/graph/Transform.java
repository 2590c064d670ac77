package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Map;

/**
 * How a transform's rows are made from other staged tables.
 *
 * @param select its columns are the table's {@linkplain Staging#values values}, and its order is their source order
 * @param where the place of its text, for messages
 */
public record Transform(Select select, String where) {
    /** Fills its table with one batch. */
    public SqlStatement insert(Table table, long batch, Dialect dialect) {
        Reference row = Input.reference(Table.ROW);
        WindowCall number = WindowCall.of(
                WindowCall.Function.ROW_NUMBER,
                Over.ordered(List.of(), select.order().keys()));
        Map<String, Expression> values =
                Maps.concat(select.columns(), Map.of(Table.BATCH.name(), Logic.number(batch), Table.ROW.name(), row));
        Rel numbered = new Rel.Window(
                select.rows(), Map.of(row, number), select.order().ties());
        return SqlStatement.insert(
                table,
                SqlWriter.write(
                        new Select(
                                select.shared(),
                                numbered,
                                Maps.of(table.columnNames(), name -> Maps.get(values, name)),
                                Order.NONE),
                        dialect));
    }
}
