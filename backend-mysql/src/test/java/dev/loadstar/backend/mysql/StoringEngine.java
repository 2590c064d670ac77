package dev.loadstar.backend.mysql;

import dev.loadstar.internal.expression.ExpressionEngine;
import dev.loadstar.type.Type;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Also stores each result: a statement that writes fails on what a query only warns of, and cuts values to their columns. */
class StoringEngine extends ExpressionEngine {
    StoringEngine(String url, Path folder) throws SQLException {
        super(new MysqlBackend(), Optional.of(url), folder);
    }

    @Override
    protected List<Object> compute(String query, Type type) throws SQLException {
        List<Object> values = query(query, type);
        try {
            execute("drop temporary table if exists kept", "create temporary table kept as " + query);
        } catch (SQLException failure) {
            throw new SQLException("only when stored: " + failure.getMessage(), failure);
        }
        List<Object> kept = query("select v from kept", type);
        if (!kept.equals(values)) {
            throw new SQLException("stored as " + kept + ", selected as " + values);
        }
        return values;
    }
}
