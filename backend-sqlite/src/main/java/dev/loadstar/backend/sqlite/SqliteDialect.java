package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.expression.Casts;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlLexer.Rule;
import dev.loadstar.spi.backend.DeclaredColumn;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.ResultColumn;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.sql.ResultSet;
import java.sql.SQLException;

/** SQLite's SQL. Values are stored in forms that any client reads as they are meant. */
final class SqliteDialect implements Dialect {
    static final SqlLexer LEXER = new SqlLexer(Rule.BACKTICK_NAMES, Rule.BRACKET_NAMES);

    @Override
    public SqlLexer lexer() {
        return LEXER;
    }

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
    public Altering altering() {
        return Altering.NAMES_AND_ADDITIONS;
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

    /** A column has no type here, so each value is asked for its own. */
    @Override
    public DeclaredColumn declared(ResultSet none, int index, Sql value) throws SQLException {
        return SqliteDeclarations.column(none, index, value);
    }

    @Override
    public Sql typedOrNull(ResultColumn column) {
        Sql value = column.value();
        Type type = column.declared();
        if (type.equals(Type.INTEGER)) {
            return Sql.of("case when typeof({}) = 'integer' then {} end", value, value);
        }
        if (!type.isNumber() || type.scale() > Casts.PORTABLE_DIGITS) {
            return Sql.of("null");
        }
        Sql real = Sql.of("({} + 0.0)", value);
        Sql unit = Sql.raw("1e" + type.scale());
        Sql limit = Sql.raw("1e" + Math.min(type.wholeDigits(), Casts.PORTABLE_DIGITS - type.scale()));
        Sql fits = type.equals(Type.DOUBLE)
                ? Sql.of("abs({}) < 9e999", real)
                : Sql.of("abs({}) < {} and round({} * {}) / {} = {}", real, limit, real, unit, unit, real);
        return Sql.of("case when typeof({}) in ('integer', 'real') and {} then {} end", value, fits, real);
    }

    @Override
    public Sql losslessText(ResultColumn column) {
        Sql value = column.value();
        Sql text = Sql.of("cast({} as text)", value);
        if (!column.isExactNumber()) {
            return text;
        }
        return Sql.of(
                "case when typeof({}) <> 'real' then {} when abs({}) < 1e15 then {} else printf('%!.17g', {}) end",
                value, text, value, fifteenDigits(value), value);
    }
}
