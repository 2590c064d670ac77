package dev.loadstar.backend.sqlite;

import dev.loadstar.expression.Expression;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;

/** SQLite's SQL. Values are stored in forms that any client reads as they are meant. */
final class SqliteDialect implements Dialect {
    @Override
    public Sql render(Expression expression) {
        return new SqliteExpressions().render(expression);
    }

    @Override
    public String columnType(Type type) {
        return switch (type.kind()) {
            case INTEGER, BOOLEAN -> "INTEGER";
            case DECIMAL, DOUBLE -> "REAL";
            case TEXT, DATE, TIME, TIMESTAMP -> "TEXT";
        };
    }

    @Override
    public Sql jsonString(Sql text) {
        return Sql.of("json_quote({})", text);
    }

    /** A computed column has no affinity, and SQLite then indexes it for no join with a numeric column. */
    @Override
    public Sql workColumn(Sql value, Type type) {
        return Sql.of("cast({} as {})", value, Sql.raw(columnType(type)));
    }

    @Override
    public Sql tableOptions(Table table) {
        return Sql.of(" strict");
    }
}
