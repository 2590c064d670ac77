package dev.loadstar.backend.trino;

import dev.loadstar.internal.expression.ExpressionContract;
import dev.loadstar.internal.expression.ExpressionEngine;
import dev.loadstar.testkit.server.ProvidedServer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class TrinoExpressionsTest extends ExpressionContract {
    @Override
    protected ExpressionEngine open(Path folder) throws SQLException {
        return new ExpressionEngine(new TrinoBackend(), Optional.of(ProvidedServer.TRINO.url()), folder) {
            @Override
            protected int batchSize() {
                return 20;
            }
        };
    }

    /** Trino takes seconds to plan a large expression. */
    @Override
    protected int scaled(int size) {
        return Boolean.getBoolean("exhaustive") ? size : size / 10;
    }

    /** Each one is compiled by the server. */
    @Override
    protected int randomCount() {
        return Boolean.getBoolean("exhaustive") ? super.randomCount() : 100;
    }
}
