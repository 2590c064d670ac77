package dev.loadstar.backend.sqlite;

import dev.loadstar.spi.backend.Loader;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;

/** Inserts many rows per statement, while a second thread reads the next ones and puts them in their stored form. */
final class SqliteLoader implements Loader {
    /** Enough to make the cost of a statement vanish, and far below SQLite's limit. */
    private static final int PARAMETERS = 1024;

    @Override
    public long load(Connection connection, Load load) throws SQLException {
        int width = load.columns().size();
        int group = Math.max(1, PARAMETERS / width);
        long loaded = 0;
        try (ReadAhead blocks = new ReadAhead(load.rows().batches(), new StoredValues(load.table(), load.columns()));
                PreparedStatement many = prepare(connection, load, group)) {
            int filled = 0;
            @Nullable Object[] pending = new Object[group * width];
            for (@Nullable Object[] block = blocks.next(); block != null; block = blocks.next()) {
                for (int taken = 0; taken < block.length; ) {
                    int count = Math.min(block.length - taken, pending.length - filled);
                    System.arraycopy(block, taken, pending, filled, count);
                    taken += count;
                    filled += count;
                    if (filled == pending.length) {
                        insert(many, load.constants(), pending, filled);
                        filled = 0;
                    }
                }
                loaded += block.length / width;
                load.progress().accept(loaded);
            }
            if (filled > 0) {
                try (PreparedStatement rest = prepare(connection, load, filled / width)) {
                    insert(rest, load.constants(), pending, filled);
                }
            }
        }
        return loaded;
    }

    /** The constants are the first parameters, which every row shares. OR FAIL spares a journal for each statement. */
    private static PreparedStatement prepare(Connection connection, Load load, int rows) throws SQLException {

        String row = IntStream.range(0, load.names().size())
                .mapToObj(i -> i < load.constants().size() ? "?" + (i + 1) : "?")
                .collect(Collectors.joining(",", "(", ")"));
        return connection.prepareStatement(
                "insert or fail into " + load.target() + " values " + String.join(",", Collections.nCopies(rows, row)));
    }

    private static void insert(
            PreparedStatement statement, List<Constant> constants, @Nullable Object[] values, int count)
            throws SQLException {
        // Running a batch clears every parameter, so the constants are bound anew too.
        for (int i = 0; i < constants.size(); i++) {
            statement.setObject(i + 1, constants.get(i).value());
        }
        for (int i = 0; i < count; i++) {
            statement.setObject(constants.size() + i + 1, values[i]);
        }
        // Unlike executeUpdate, a batch does not go on to query the generated keys.
        statement.addBatch();
        statement.executeBatch();
    }
}
