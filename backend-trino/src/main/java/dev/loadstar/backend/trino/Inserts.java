package dev.loadstar.backend.trino;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.LongConsumer;

/**
 * A load as statements of VALUES. They wait in a temporary file until the last row is read, so a bad value or one row too
 * many is met in a moment, and before anything is written that could not be rolled back.
 */
final class Inserts implements AutoCloseable {
    private static final int MOST_ROWS = 100_000;

    /** The default of the cluster's {@code query.max-length}. */
    private static final int LONGEST_STATEMENT = 1_000_000;

    /** The coordinator holds each value as several objects while it plans. */
    private static final int VALUES_PER_STATEMENT = 20_000;

    private final List<Column> columns;
    private final List<String> constants;
    private final String start;
    private final SeekableByteChannel waiting;
    private final List<Integer> rowsUpTo = new ArrayList<>();
    private final StringBuilder statement = new StringBuilder();
    private int rows;
    private int values;

    Inserts(Loader.Load load) throws IOException {
        columns = load.columns();
        constants = Lists.map(load.constants(), Inserts::literal);
        start = "insert into " + load.target() + " values ";
        waiting = Files.newByteChannel(
                Files.createTempFile("loadstar-inserts-", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    void add(Batch batch) throws IOException {
        Cancellation.check();
        if (rows + batch.size() > MOST_ROWS) {
            throw needsStage("more than 100,000 rows");
        }
        for (int row = 0; row < batch.size(); row++) {
            StringJoiner tuple = new StringJoiner(",", "(", ")");
            constants.forEach(tuple::add);
            for (int column = 0; column < columns.size(); column++) {
                tuple.add(literal(batch, column, row, columns.get(column).type()));
            }
            if (start.length() + tuple.length() > LONGEST_STATEMENT) {
                throw needsStage("a row of about 1,000,000 characters or more");
            }
            if (values >= VALUES_PER_STATEMENT || statement.length() + 1 + tuple.length() > LONGEST_STATEMENT) {
                endStatement();
            }
            statement.append(statement.isEmpty() ? start : ",").append(tuple);
            values += constants.size() + columns.size();
            rows++;
        }
    }

    private void endStatement() throws IOException {
        if (!statement.isEmpty()) {
            byte[] text = statement.toString().getBytes(StandardCharsets.UTF_8);
            DataOutputStream output = new DataOutputStream(Channels.newOutputStream(waiting));
            output.writeInt(text.length);
            output.write(text);
            rowsUpTo.add(rows);
            statement.setLength(0);
            values = 0;
        }
    }

    /** Returns the number of rows. */
    long run(Connection connection, LongConsumer progress) throws IOException, SQLException {
        endStatement();
        DataInputStream input = new DataInputStream(Channels.newInputStream(waiting.position(0)));
        for (int done : rowsUpTo) {
            Statements.execute(connection, new String(input.readNBytes(input.readInt()), StandardCharsets.UTF_8));
            progress.accept(done);
        }
        return rows;
    }

    private LoadstarException needsStage(String what) {
        return new Loader.Refusal(
                Fault.MODEL, "It has " + what + ", which Trino takes only as files. " + Stage.ADVICE, null);
    }

    @Override
    public void close() throws IOException {
        waiting.close();
    }

    private static String literal(Loader.Constant constant) {
        return constant.value() instanceof String text
                ? Sql.quoteText(text)
                : constant.value().toString();
    }

    /** As short as an INSERT allows, which gives each value its column's exact type. */
    private static String literal(Batch batch, int column, int row, Type type) {
        if (batch.isNull(column, row)) {
            return "null";
        }
        return switch (type.kind()) {
            case TEXT -> Sql.quoteText(batch.getText(column, row));
            case INTEGER -> Long.toString(batch.getLong(column, row));
            case BOOLEAN -> Boolean.toString(batch.getLong(column, row) != 0);
            case DECIMAL -> typed(type, batch.getDecimal(column, row));
            case DOUBLE -> typed(type, Double.toString(batch.getDouble(column, row)));
            case DATE -> typed(type, LocalDate.ofEpochDay(batch.getLong(column, row)));
            case TIME -> typed(type, moment(batch.getLong(column, row)).toLocalTime());
            case TIMESTAMP -> typed(type, moment(batch.getLong(column, row)));
        };
    }

    private static String typed(Type type, Object value) {
        return type.kind().name() + Sql.quoteText(Values.format(value));
    }

    private static LocalDateTime moment(long micros) {
        return LocalDateTime.ofInstant(Instant.EPOCH.plus(micros, ChronoUnit.MICROS), ZoneOffset.UTC);
    }
}
