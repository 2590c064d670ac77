package dev.loadstar.backend.duckdb;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlLexer.Rule;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.type.Type;

/** DuckDB's SQL. */
final class DuckDbDialect implements Dialect {
    static final SqlLexer LEXER = new SqlLexer(Rule.NESTED_COMMENTS, Rule.DOLLAR_QUOTES, Rule.ESCAPE_STRINGS);

    @Override
    public SqlLexer lexer() {
        return LEXER;
    }

    @Override
    public Sql render(Expression expression) {
        return new DuckDbExpressions().render(expression);
    }

    @Override
    public String columnType(Type type) {
        return switch (type.kind()) {
            case TEXT -> "varchar";
            case INTEGER -> "bigint";
            case DECIMAL, DOUBLE, BOOLEAN, DATE, TIME, TIMESTAMP -> type.toString();
        };
    }

    /** A transaction that has changed rows of a table, and then alters it, cannot commit. */
    @Override
    public Altering altering() {
        return Altering.NOTHING;
    }

    @Override
    public Sql jsonString(Sql text) {
        return Sql.of("cast(to_json({}) as varchar)", text);
    }
}
