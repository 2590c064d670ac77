package dev.loadstar.spi.support;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.sql.SqlStatement.Verb;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.spi.backend.PublishedTables;
import dev.loadstar.spi.backend.Records;
import dev.loadstar.spi.backend.Transaction;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.type.Column;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The engine's own transaction, in which every table is where its name says. */
public class EngineTransaction implements Transaction, Records {
    private final Backend backend;
    private final Warehouse warehouse;
    private final Connection connection;

    public EngineTransaction(Backend backend, Warehouse warehouse, Connection connection) throws SQLException {
        this.backend = backend;
        this.warehouse = warehouse;
        this.connection = connection;
        connection.setAutoCommit(false);
    }

    @Override
    public String render(Sql query) {
        return query.toString();
    }

    @Override
    public String redirect(String query) {
        return query;
    }

    @Override
    public long execute(SqlStatement statement) throws SQLException {
        long rows = Statements.update(connection, statement.sql());
        if (statement.verb() == Verb.CREATE_TABLE) {
            created(statement.target());
        }
        return rows;
    }

    @Override
    public void delete(String table, Optional<Sql> condition) throws SQLException {
        execute(SqlStatement.delete(table, condition));
    }

    @Override
    public String addTo(String table) {
        return table;
    }

    @Override
    public String handOver(String table) {
        return table;
    }

    @Override
    public Set<String> relations() throws SQLException {
        return warehouse.relations(connection);
    }

    @Override
    public Records records() {
        return this;
    }

    @Override
    public void insert(String table, List<Column> columns, List<@Nullable Object> values) throws SQLException {
        Sql names = Sql.names(Lists.map(columns, Column::name));
        Sql places = Sql.list(Collections.nCopies(columns.size(), Sql.raw("?")));
        change(
                SqlStatement.insert(Sql.of("insert into {table} ({names}) values ({places})")
                        .with("table", Sql.table(table))
                        .with("names", names)
                        .with("places", places)),
                columns,
                values);
    }

    @Override
    public void delete(String table, Column column, Object value) throws SQLException {
        change(
                SqlStatement.delete(table, Optional.of(Sql.of("{} = ?", Sql.name(column.name())))),
                List.of(column),
                Collections.singletonList(value));
    }

    private void change(SqlStatement sql, List<Column> parameters, List<@Nullable Object> values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql.toString())) {
            for (int i = 0; i < values.size(); i++) {
                backend.codec(parameters.get(i).type()).bind(statement, i + 1, values.get(i));
            }
            statement.executeUpdate();
        }
    }

    @Override
    public Publication publish(long run, PublishedTables star) throws SQLException {
        return new InPlacePublication(connection);
    }

    @Override
    public void commit() throws SQLException {
        connection.commit();
    }

    @Override
    public void rollback() throws SQLException {
        try {
            connection.rollback();
        } catch (SQLException e) {
            // After a cancel or a failed write an engine may have rolled back by itself, unknown to its driver,
            // which would then commit each statement alone.
            try (Statement statement = connection.createStatement()) {
                statement.execute("begin");
                connection.rollback();
            } catch (SQLException broken) {
                e.addSuppressed(broken);
                throw e;
            }
        }
    }

    @Override
    public void close() throws SQLException {
        connection.rollback();
        connection.setAutoCommit(true);
    }
}
