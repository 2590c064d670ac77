package dev.loadstar.backend.mysql;

import dev.loadstar.internal.expression.ExpressionContract;
import dev.loadstar.internal.expression.ExpressionEngine;
import dev.loadstar.testkit.server.ProvidedServer;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("servers")
class MysqlExpressionsTest extends ExpressionContract {
    @Override
    protected ExpressionEngine open(Path folder) throws SQLException {
        return new StoringEngine(ProvidedServer.MYSQL.url(), folder) {
            @Override
            protected String row(String value) {
                return "row(" + value + ")";
            }
        };
    }

    /** The server may be emulated. */
    @Override
    protected int randomCount() {
        return Boolean.getBoolean("exhaustive") ? super.randomCount() : 50;
    }

    @Test
    @Tag("exhaustive")
    @Override
    protected void everyLetterChangesCaseAsInJava() throws SQLException {
        super.everyLetterChangesCaseAsInJava();
    }
}
