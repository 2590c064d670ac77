package dev.loadstar.spi.support;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.sql.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** Changes the live tables inside one transaction, for engines whose DDL rolls back. */
public class InPlacePublication implements Publication {
    private final Connection connection;
    private boolean committed;

    public InPlacePublication(Connection connection) {
        this.connection = connection;
    }

    @Override
    public void delete(Table table, Optional<Sql> condition) throws SQLException {
        Statements.update(
                connection, SqlStatement.delete(table.name(), condition).sql());
    }

    @Override
    public long append(Table table, Sql select) throws SQLException {
        return Statements.update(connection, SqlStatement.insert(table, select).sql());
    }

    @Override
    public void commit() throws SQLException {
        connection.commit();
        committed = true;
    }

    @Override
    public void close() throws SQLException {
        if (!committed) {
            connection.rollback();
        }
    }
}
