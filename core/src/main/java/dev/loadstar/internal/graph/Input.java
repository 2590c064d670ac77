package dev.loadstar.internal.graph;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows that a table is made from. Expressions call them {@link #RELATION}. */
public sealed interface Input permits Staging, Input.Listed {
    String RELATION = "s";
    Expression.Reference FILE = new Expression.Reference(RELATION, "_file", Type.TEXT);
    Expression.Reference ROW = new Expression.Reference(RELATION, Table.ROW.name(), Type.INTEGER);

    /** Its columns, without the bookkeeping ones. */
    List<Column> columns();

    Expression.Reference AS_OF = new Expression.Reference(RELATION, "_as_of", Type.DATE);

    static Expression.Reference reference(Column column) {
        return new Expression.Reference(RELATION, column.name(), column.type());
    }

    /** Rows written in the model. */
    record Listed(List<Column> columns, List<List<@Nullable Object>> rows) implements Input {}
}
