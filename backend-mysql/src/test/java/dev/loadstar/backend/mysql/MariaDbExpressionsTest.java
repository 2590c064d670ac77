package dev.loadstar.backend.mysql;

import dev.loadstar.internal.expression.ExpressionContract;
import dev.loadstar.internal.expression.ExpressionEngine;
import dev.loadstar.testkit.server.MariaDbServer;
import java.nio.file.Path;
import java.sql.SQLException;

class MariaDbExpressionsTest extends ExpressionContract {
    @Override
    protected ExpressionEngine open(Path folder) throws SQLException {
        return new StoringEngine(MariaDbServer.url(), folder);
    }
}
