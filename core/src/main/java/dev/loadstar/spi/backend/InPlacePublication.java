package dev.loadstar.spi.backend;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.sql.Sql;
import dev.loadstar.sql.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;

/** Changes the live tables inside one transaction, for engines whose DDL rolls back. */
public class InPlacePublication implements Publication {
    private final Connection connection;
    private boolean committed;

    public InPlacePublication(Connection connection) {
        this.connection = connection;
    }

    @Override
    public String relation(String table) {
        return Sql.quote(table);
    }

    @Override
    public void delete(Table table, Optional<Sql> condition) throws SQLException {
        update(Sql.of(
                "delete from {}{}",
                Sql.table(table.name()),
                condition.map(met -> Sql.of(" where {}", met)).orElse(Sql.EMPTY)));
    }

    @Override
    public long append(Table table, Sql select) throws SQLException {
        return update(
                Sql.of("insert into {} ({})\n{}", Sql.table(table.name()), Sql.names(table.columnNames()), select));
    }

    private long update(Sql sql) throws SQLException {
        try (Statement statement = Cancellation.statement(connection)) {
            return statement.executeLargeUpdate(sql.render(this::relation));
        }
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
