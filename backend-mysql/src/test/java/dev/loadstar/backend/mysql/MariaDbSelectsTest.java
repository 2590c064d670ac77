package dev.loadstar.backend.mysql;

import dev.loadstar.internal.expression.ExpressionEngine;
import dev.loadstar.internal.query.SelectContract;
import dev.loadstar.testkit.server.MariaDbServer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;

class MariaDbSelectsTest extends SelectContract {
    @Override
    protected ExpressionEngine open(Path folder) throws SQLException {
        return new ExpressionEngine(new MysqlBackend(), Optional.of(MariaDbServer.url()), folder);
    }

    @Override
    protected int randomCount() {
        return 200;
    }
}
