package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.spi.backend.Capabilities;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.type.Type;
import java.util.Locale;

/** Every default of the SPI. It is no engine's SQL: types are the model's, and an expression is written as its tree. */
final class DefaultDialect implements Dialect {
    static final Capabilities CAPABILITIES = new Capabilities(false, true, false, true, true);

    @Override
    public Sql render(Expression expression) {
        if (expression instanceof Expression.Reference reference) {
            return Sql.column(reference.relation(), reference.column());
        }
        if (expression instanceof Expression.Literal literal) {
            return Sql.raw(Values.show(literal.value()));
        }
        return Sql.of("{function}({arguments})")
                .with("function", Sql.raw(function(expression).toLowerCase(Locale.ROOT)))
                .with(
                        "arguments",
                        Expressions.children(expression).stream()
                                .map(this::render)
                                .toList());
    }

    @Override
    public Sql render(Expression.Aggregate aggregate, String window) {
        return Sql.of("{} over {}", render(aggregate), Sql.raw(window));
    }

    private static String function(Expression expression) {
        if (expression instanceof Expression.Cast cast) {
            return cast.mode() + "_" + cast.type().kind();
        }
        if (expression instanceof Expression.Dated dated) {
            return dated.action() + "_" + dated.part();
        }
        return expression instanceof Expression.Aggregate aggregate
                ? aggregate.kind().name()
                : ((Expression.Call) expression).operator().name();
    }

    @Override
    public String columnType(Type type) {
        return type.toString();
    }

    @Override
    public Sql jsonString(Sql text) {
        return Sql.of("json({})", text);
    }

    @Override
    public SqlLexer lexer() {
        return SqlLexer.PORTABLE;
    }
}
