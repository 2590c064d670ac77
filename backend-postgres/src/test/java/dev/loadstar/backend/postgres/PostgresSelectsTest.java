package dev.loadstar.backend.postgres;

import dev.loadstar.internal.expression.ExpressionEngine;
import dev.loadstar.internal.query.SelectContract;
import dev.loadstar.testkit.server.PostgresServer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;

class PostgresSelectsTest extends SelectContract {
    @Override
    protected ExpressionEngine open(Path folder) throws SQLException {
        return new ExpressionEngine(new PostgresBackend(), Optional.of(PostgresServer.url()), folder);
    }

    @Override
    protected int randomCount() {
        return 400;
    }
}
