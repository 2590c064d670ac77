package dev.loadstar.spi.support;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.render.Renderer;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.Templates;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.type.Type;

/** A dialect made of a lexer and a renderer, whose templates it shares. */
public abstract class BaseDialect implements Dialect {
    private final SqlLexer lexer;
    private final Renderer renderer;

    protected BaseDialect(SqlLexer lexer, Renderer renderer) {
        this.lexer = lexer;
        this.renderer = renderer;
    }

    @Override
    public SqlLexer lexer() {
        return lexer;
    }

    @Override
    public Templates templates() {
        return renderer.templates();
    }

    @Override
    public Sql render(Expression expression) {
        return renderer.render(expression);
    }

    @Override
    public Sql render(Expression.Aggregate aggregate, String window) {
        return renderer.render(aggregate, window);
    }

    /** The type as a cast names it. */
    @Override
    public String columnType(Type type) {
        return renderer.typeName(type);
    }
}
