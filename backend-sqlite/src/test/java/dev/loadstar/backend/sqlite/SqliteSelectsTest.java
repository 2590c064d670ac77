package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.expression.ExpressionEngine;
import dev.loadstar.internal.query.SelectContract;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;

class SqliteSelectsTest extends SelectContract {
    @Override
    protected ExpressionEngine open(Path folder) throws SQLException {
        return new ExpressionEngine(new SqliteBackend(), Optional.empty(), folder);
    }

    @Override
    protected int randomCount() {
        return 600;
    }
}
