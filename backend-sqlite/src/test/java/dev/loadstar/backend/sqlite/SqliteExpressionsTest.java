package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.expression.ExpressionContract;
import dev.loadstar.internal.expression.ExpressionEngine;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;

class SqliteExpressionsTest extends ExpressionContract {
    @Override
    protected ExpressionEngine open(Path folder) throws SQLException {
        return new ExpressionEngine(new SqliteBackend(), Optional.empty(), folder) {
            @Override
            protected boolean holdsLongDecimals() {
                return false;
            }
        };
    }
}
