package dev.loadstar.backend.duckdb;

import dev.loadstar.internal.expression.ExpressionContract;
import dev.loadstar.internal.expression.ExpressionEngine;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;

class DuckDbExpressionsTest extends ExpressionContract {
    @Override
    protected ExpressionEngine open(Path folder) throws SQLException {
        return new ExpressionEngine(new DuckDbBackend(), Optional.empty(), folder);
    }
}
