package dev.loadstar.backend.mysql;

import dev.loadstar.internal.expression.ExpressionEngine;
import dev.loadstar.internal.query.SelectContract;
import dev.loadstar.testkit.server.ProvidedServer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class MysqlSelectsTest extends SelectContract {
    @Override
    protected ExpressionEngine open(Path folder) throws SQLException {
        return new ExpressionEngine(new MysqlBackend(), Optional.of(ProvidedServer.MYSQL.url()), folder);
    }

    @Override
    protected int randomCount() {
        return 30;
    }

    @Override
    protected boolean isQuick() {
        return false;
    }
}
