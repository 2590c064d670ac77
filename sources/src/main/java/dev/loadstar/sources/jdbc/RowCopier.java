package dev.loadstar.sources.jdbc;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Futures;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.ledger.Progress;
import dev.loadstar.sources.duckdb.SortedRows;
import dev.loadstar.sources.table.DoubleDigits;
import dev.loadstar.sources.typing.CarefulRead;
import dev.loadstar.sources.typing.NullSpellings;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.SourceContext;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Streams a selection's rows out of the database, as text. */
record RowCopier(SourceSpec spec, SourceContext context) {
    private static final int ROWS_AT_A_TIME = 1_000;
    private static final int CHARACTERS_AT_A_TIME = 1 << 18;
    private static final int ROWS_PER_REPORT = 10_000;
    private static final int BYTES_SHOWN = 32;

    void copy(Connection connection, SourceSelect selection, SortedRows into) throws SQLException {
        List<Integer> wanted =
                Lists.map(into.mappings(), mapping -> mapping.field().orElseThrow());
        List<SourceColumn> columns = Lists.map(wanted, selection.columns()::get);
        // One batch is turned into text while the next is fetched.
        ExecutorService writer = Executors.newSingleThreadExecutor(Futures.daemons("loadstar-copy"));
        CompletableFuture<?> written = CompletableFuture.completedFuture(true);
        try (Statement statement = Cancellation.statement(connection)) {
            statement.setFetchSize(ROWS_AT_A_TIME);
            try (ResultSet rows = statement.executeQuery(selection.select(wanted))) {
                long count = 0;
                for (boolean more = true; more; ) {
                    List<@Nullable Object[]> batch = new ArrayList<>();
                    more = fetch(rows, columns, batch);
                    Futures.join(written);
                    written = CompletableFuture.runAsync(() -> write(batch, into), writer);
                    count += batch.size();
                    if (count / ROWS_PER_REPORT > (count - batch.size()) / ROWS_PER_REPORT) {
                        context.progress().advanced(count, OptionalLong.empty(), Progress.Measure.ROWS);
                    }
                }
            }
            Futures.join(written);
        } finally {
            // It waits for the batch at hand, whose file is closed after a failure.
            CompletableFuture.runAsync(writer::shutdown, writer).join();
        }
    }

    /** Fills a batch, and tells whether more rows may follow. */
    private static boolean fetch(ResultSet rows, List<SourceColumn> columns, List<@Nullable Object[]> batch)
            throws SQLException {
        long size = 0;
        while (size < CHARACTERS_AT_A_TIME && rows.next()) {
            @Nullable Object[] row = new Object[columns.size()];
            for (int i = 0; i < row.length; i++) {
                row[i] = columns.get(i).getter().get(rows, i + 1);
                size += Long.BYTES
                        + (row[i] instanceof String text
                                ? text.length()
                                : row[i] instanceof byte[] blob ? blob.length : 0);
            }
            batch.add(row);
            Cancellation.check();
        }
        return size >= CHARACTERS_AT_A_TIME;
    }

    private void write(List<@Nullable Object[]> batch, SortedRows into) {
        List<Type> types = Lists.map(into.fields(), field -> field.type().orElse(Type.TEXT));
        NullSpellings nulls = new NullSpellings(spec.options().nulls());
        @Nullable String[] cells = new String[types.size()];
        for (@Nullable Object[] row : batch) {
            for (int i = 0; i < cells.length; i++) {
                Object value = row[i];
                cells[i] = value == null ? null : cell(value, into.mappings().get(i), types.get(i), nulls);
            }
            into.add(cells);
        }
    }

    private @Nullable String cell(Object value, Mapping mapping, Type type, NullSpellings nulls) {
        String text = text(value, mapping);
        // A typed value that `nulls` lists must sort as NULL. For text, SortedRows sees to that.
        if (!type.equals(Type.TEXT) && nulls.has(text, type)) {
            return null;
        }
        if (!(value instanceof Instant instant) || !mapping.cellType().equals(Type.TIMESTAMP)) {
            return text;
        }
        // Without its offset, an instant would be taken for a time of the column's own zone.
        return mapping.cells().timezone().isPresent()
                ? instant.toString()
                : Offsets.format(instant, context.timezone());
    }

    private String text(Object value, Mapping mapping) {
        Column target = mapping.column();
        if (value instanceof String text) {
            return text;
        }
        if (value instanceof Instant instant) {
            return Values.format(LocalDateTime.ofInstant(instant, context.timezone()));
        }
        if (value instanceof Double number && Double.isFinite(number)) {
            if (DoubleDigits.isShort(number)) {
                return DoubleDigits.significant(number).stripTrailingZeros().toPlainString();
            }
            boolean exact = target.type().isNumber() && !target.type().equals(Type.DOUBLE);
            return exact && !DoubleDigits.isExactInteger(number)
                    ? DoubleDigits.significant(number).stripTrailingZeros().toString()
                    : Values.format(number);
        }

        if (value instanceof byte[] bytes) {
            String literal = literal(bytes);
            if (!mapping.used()) {
                return CarefulRead.NOT_TEXT + literal;
            }
            if (target.type().equals(Type.TEXT)) {
                // Under any other type the literal is a bad value, but here it would pass for the text.
                throw Fault.DATA.failure(
                        "Source '" + spec.name() + "': column '" + target.name() + "' holds the blob " + literal
                                + ", which is not text. Name it under `exclude`, or select hex() of it in a `query`.");
            }
            return literal;
        }
        return Values.format(value);
    }

    static String literal(byte[] bytes) {
        return "x'" + HexFormat.of().formatHex(bytes, 0, Math.min(bytes.length, BYTES_SHOWN))
                + (bytes.length > BYTES_SHOWN ? "...'" : "'");
    }
}
