package dev.loadstar.spi.support;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.sql.SqlStatement.Verb;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.spi.backend.PublishedTables;
import dev.loadstar.spi.backend.Records;
import dev.loadstar.spi.backend.Transaction;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.source.ValueBatch;
import dev.loadstar.type.Column;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The engine's own transaction, in which every table is where its name says. */
public class EngineTransaction implements Transaction, Records {
    /** From so many rows on, the bulk path is quicker than a statement for each. */
    private static final int WORTH_A_LOAD = 4;

    private static final int MOST_PARAMETERS = 500;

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
    public void insert(String table, List<Column> columns, List<@Nullable Object[]> rows) throws SQLException {
        if (rows.size() >= WORTH_A_LOAD) {
            warehouse
                    .loader()
                    .load(connection, new Loader.Load(table, columns, List.of(), ValueBatch.rowsOf(rows), count -> {}));
            return;
        }
        for (@Nullable Object[] row : rows) {
            insertRow(table, columns, Arrays.asList(row));
        }
    }

    private void insertRow(String table, List<Column> columns, List<@Nullable Object> values) throws SQLException {
        Sql names = Sql.names(Lists.map(columns, Column::name));

        change(
                SqlStatement.insert(Sql.of("insert into {table} ({names}) values ({places})")
                        .with("table", Sql.table(table))
                        .with("names", names)
                        .with("places", places(columns.size()))),
                columns,
                values);
    }

    @Override
    public void delete(String table, Column column, List<Object> values) throws SQLException {
        for (int first = 0; first < values.size(); first += MOST_PARAMETERS) {
            List<@Nullable Object> some =
                    new ArrayList<>(values.subList(first, Math.min(values.size(), first + MOST_PARAMETERS)));
            Sql condition =
                    Sql.of(some.size() == 1 ? "{} = {}" : "{} in ({})", Sql.name(column.name()), places(some.size()));
            change(SqlStatement.delete(table, Optional.of(condition)), Collections.nCopies(some.size(), column), some);
        }
    }

    private static Sql places(int count) {
        return Sql.list(Collections.nCopies(count, Sql.raw("?")));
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
