package dev.loadstar.backend.duckdb;

import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.NativeQuery;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.sql.Sql;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** Runs a source's own query where it offers one, and otherwise appends its batches. */
public final class DuckDbLoader implements Loader {
    private static final String SCRATCH = "loadstar_incoming";
    private static final String SCRATCH_TABLE = "temp.main." + SCRATCH;

    @Override
    public long load(
            Connection connection,
            String table,
            List<Column> columns,
            List<Constant> constants,
            Rows rows,
            LongConsumer progress)
            throws SQLException {
        Optional<NativeQuery> offer =
                rows.offer().filter(query -> query.engine().equals("duckdb"));
        if (offer.isPresent() && offer.get().numbered()) {
            return insert(connection, table, columns, constants, offer.get().select());
        }
        String select = "select * from " + SCRATCH_TABLE;
        if (offer.isPresent()) {
            // row_number() would confine the whole read to one thread. A table is filled by all, and keeps the order.
            fillInOrder(connection, offer.get().select());
            select = "select *, rowid - (select min(rowid) from " + SCRATCH_TABLE + ") + 1 from " + SCRATCH_TABLE;
        } else {
            // An appender fills every column of its table, so it gets a table of just these.
            String names =
                    Sql.names(columns.stream().map(Column::name).toList()).toString();
            execute(
                    connection,
                    "create temp table " + SCRATCH + " as select " + names + " from " + Sql.quote(table) + " limit 0");
            append(connection, columns, rows, progress);
        }
        long loaded = insert(connection, table, columns, constants, select);
        execute(connection, "drop table " + SCRATCH_TABLE);
        return loaded;
    }

    private static void fillInOrder(Connection connection, String select) throws SQLException {
        boolean ordered;
        try (Statement statement = connection.createStatement();
                ResultSet setting = statement.executeQuery("select current_setting('preserve_insertion_order')")) {
            ordered = setting.next() && setting.getBoolean(1);
        }
        execute(connection, "set preserve_insertion_order = true");
        execute(connection, "create temp table " + SCRATCH + " as " + select);
        execute(connection, "set preserve_insertion_order = " + ordered);
    }

    private static long insert(
            Connection connection, String table, List<Column> columns, List<Constant> constants, String select)
            throws SQLException {
        List<String> names = Stream.concat(constants.stream().map(Constant::column), columns.stream())
                .map(Column::name)
                .toList();
        String sql = "insert into " + Sql.quote(table) + " (" + Sql.names(names) + ") select "
                + constants.stream()
                        .map(constant -> literal(constant.value()) + ", ")
                        .collect(Collectors.joining())
                + "* from (" + select + ")";
        try (Statement statement = connection.createStatement()) {
            return statement.executeLargeUpdate(sql);
        }
    }

    /** With parameters in their place, DuckDB would plan the query and open its file twice. */
    private static String literal(Object value) {
        return value instanceof String text ? "'" + text.replace("'", "''") + "'" : value.toString();
    }

    private static void append(Connection connection, List<Column> columns, Rows rows, LongConsumer progress)
            throws SQLException {
        Type.Kind[] kinds = columns.stream().map(column -> column.type().kind()).toArray(Type.Kind[]::new);
        long appended = 0;
        try (Batches batches = rows.batches();
                DuckDBAppender appender =
                        connection.unwrap(DuckDBConnection.class).createAppender("temp", "main", SCRATCH)) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    appender.beginRow();
                    for (int column = 0; column < kinds.length; column++) {
                        appendCell(appender, kinds[column], batch, column, row);
                    }
                    appender.endRow();
                }
                appended += batch.size();
                progress.accept(appended);
            }
            // Closing flushes too, but keeps quiet about a failure.
            appender.flush();
        }
    }

    private static void appendCell(DuckDBAppender appender, Type.Kind kind, Batch batch, int column, int row)
            throws SQLException {
        if (batch.isNull(column, row)) {
            appender.appendNull();
            return;
        }
        switch (kind) {
            case TEXT -> appender.append(batch.getText(column, row));
            case INTEGER -> appender.append(batch.getLong(column, row));
            case DECIMAL -> appender.append(batch.getDecimal(column, row));
            case DOUBLE -> appender.append(batch.getDouble(column, row));
            case BOOLEAN -> appender.append(batch.getLong(column, row) != 0);
            case DATE -> appender.appendEpochDays((int) batch.getLong(column, row));
            case TIME -> appender.appendDayMicros(batch.getLong(column, row));
            case TIMESTAMP -> appender.appendEpochMicros(batch.getLong(column, row));
        }
    }

    private static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
