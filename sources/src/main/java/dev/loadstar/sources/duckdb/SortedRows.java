package dev.loadstar.sources.duckdb;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.sources.file.TempFile;
import dev.loadstar.sources.table.FastRows;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.sources.typing.NullSpellings;
import dev.loadstar.sources.typing.NumberParser;
import dev.loadstar.sources.typing.PlainMoments;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Fetched rows, kept as text in a temporary file. DuckDB gives them back sorted by value, so that row numbers do not
 * depend on the server's plan or collation. It reads a file several times as fast as its appender takes text.
 */
public final class SortedRows implements RawTable, AutoCloseable {
    private static final int USUAL_LINE_BYTES = 2 << 20;
    private static final int LONGEST_PLAIN_DOUBLE = 40;
    private static final int LONGEST_ID = 18;

    private final SourceSpec spec;
    private final List<Mapping> mappings;
    private final List<Field> fields;
    private final TempFile file;
    private final CsvWriter writer;

    /** A line begins with its number, so none is blank or looks like a comment or a byte order mark. */
    private final @Nullable String[] line;

    /** By column, whether every cell so far is spelled so that a bare cast reads it rightly, or fails. */
    private final boolean[] plain;

    private final Type[] types;

    private long longestLine = USUAL_LINE_BYTES;
    private boolean hasLineBreaks;
    private long rows;
    /** Whether each row so far begins with a greater integer than the last, as a table by its id does, and so needs no sorting. */
    private boolean ascends;

    private long lastId;

    /** Keeps one column for each mapping, as the field at the same place. */
    public SortedRows(SourceSpec spec, List<Mapping> mappings, List<Field> fields) {
        if (mappings.isEmpty()) {
            throw Fault.MODEL.failure("Source '" + spec.name() + "' has no column that can be staged.");
        }
        this.spec = spec;
        this.mappings = mappings;
        this.fields = fields;
        file = TempFile.shared("the rows of " + shown());
        writer = CsvWriter.builder()
                .quoteStrategy(QuoteStrategies.EMPTY)
                .lineDelimiter(LineDelimiter.LF)
                .build(file.output());
        line = new String[mappings.size() + 1];

        types = mappings.stream().map(Mapping::cellType).toArray(Type[]::new);
        plain = new boolean[types.length];
        Arrays.fill(plain, true);
        ascends = types[0].equals(Type.INTEGER) && spec.options().nulls().isEmpty();
    }

    public List<Mapping> mappings() {
        return mappings;
    }

    public void add(@Nullable String[] cells) {
        // A character takes at most three bytes, as do a cell's quotes and comma.
        long characters = line.length;
        for (int i = 0; i < cells.length; i++) {
            String cell = cells[i];
            if (cell != null) {
                characters += cell.length();
                plain[i] = plain[i] && isPlain(cell, types[i]);
                hasLineBreaks |= !plain[i] && (cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0);
            }
        }
        longestLine = Math.max(longestLine, 3 * characters + LONGEST_ID);
        ascends = ascends && followsLast(cells[0]);
        line[0] = Long.toString(++rows);
        System.arraycopy(cells, 0, line, 1, cells.length);
        try {
            writer.writeRecord(line);
        } catch (UncheckedIOException e) {
            throw file.failure(Objects.requireNonNull(e.getCause()));
        }
    }

    private boolean followsLast(@Nullable String cell) {
        if (cell == null || !plain[0] || cell.length() > LONGEST_ID) {
            return false;
        }
        long before = lastId;
        lastId = Long.parseLong(cell);
        return rows == 0 || lastId > before;
    }

    /** Far cheaper than the patterns by which {@link SqlCasts} would ask the same. */
    private static boolean isPlain(String cell, Type type) {
        return switch (type.kind()) {
            case INTEGER -> NumberParser.isPlain(cell, '.', 0);
            case DECIMAL ->
                NumberParser.isPlain(cell, '.', 1)
                        && (cell.indexOf('.') < 0 || cell.length() - cell.indexOf('.') - 1 <= type.scale());
            case DOUBLE -> NumberParser.isPlain(cell, '.', 1) && cell.length() <= LONGEST_PLAIN_DOUBLE;
            case DATE -> cell.indexOf(':') < 0 && PlainMoments.read(cell) != null;
            case TIMESTAMP -> PlainMoments.read(cell) != null;
            case BOOLEAN -> cell.equals("true") || cell.equals("false");
            case TEXT, TIME -> false;
        };
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public Records records(Set<Integer> wanted) {
        // Ties, such as two values that fail their cast, are broken by the text.
        String order = each(i -> value(i) + " nulls last") + ", " + each(i -> "c" + i + " nulls last");
        return new QueryRecords(
                new ChunkCursor(shown(), "select " + each(i -> "c" + i) + " from " + written() + " order by " + order),
                SortedRows::shortOfRoom);
    }

    /** Takes columns that are numbered as {@link FetchedRead#renumbered} does. Rows that tie are alike once they are typed. */
    @Override
    public Optional<FastRows> fastRows(List<Mapping> columns, ZoneId zone) {
        SqlCasts casts = new SqlCasts(zone);
        List<String> values = new ArrayList<>();
        for (Mapping column : columns) {
            Optional<String> value = column.field().isEmpty() ? Optional.of("null") : typed(column, casts);
            if (value.isEmpty()) {
                return Optional.empty();
            }
            values.add("(" + value.get() + ")::"
                    + SharedDuckDb.typeName(column.column().type()));
        }
        String named = "select " + QueryRows.named(values);
        if (ascends) {
            return Optional.of(new QueryRows(
                    shown(),
                    columns,
                    named + " from " + written(),
                    Optional.of(named + ", r from " + written()),
                    Map.of()));
        }
        String typed = " from (" + named + " from " + written() + ")";
        String order = "order by " + String.join(", ", Lists.generate(values.size(), i -> "v" + i + " asc nulls last"));
        return Optional.of(new QueryRows(
                shown(),
                columns,
                "select *" + typed + " " + order,
                Optional.of("select *, row_number() over (" + order + ")" + typed),
                Map.of()));
    }

    /** Empty where the careful read rounds a value, writes it anew, or has to find out its decimal mark. */
    private Optional<String> typed(Mapping column, SqlCasts casts) {
        int field = column.field().orElseThrow();
        Type from = fields.get(field).type().orElse(Type.TEXT);
        Type to = column.cellType();
        boolean isParsed = switch (from.kind()) {
            case TEXT -> !to.isNumber();
            case INTEGER, BOOLEAN -> true;
            case DOUBLE -> to.equals(from);
            case DECIMAL, DATE, TIME, TIMESTAMP -> !to.equals(Type.TEXT);
        };
        if (!isParsed || !column.cells().isPlain()) {
            return Optional.empty();
        }
        if (column.isOffset()) {
            // Text with an offset fails the timestamp's own cast, in a zone that changes its clocks.
            return Optional.of("null");
        }
        NullSpellings nulls = new NullSpellings(spec.options().nulls());
        String cell = "c" + field;
        // Adding 0 turns -0.0 into 0.0.
        Optional<String> typed = plain[field]
                ? Optional.of(to.equals(Type.DOUBLE) ? cell + "::double + 0" : cell)
                : casts.convert(cell, false, Type.TEXT, to);
        return typed.map(value -> SqlCasts.unlessNull(cell, value, nulls));
    }

    /** The rows so far as a table. Threads would have to guess whether a line break is within quotes, so they share it only if no cell has one. */
    private String written() {
        try {
            writer.flush();
        } catch (IOException e) {
            throw file.failure(e);
        }
        return "read_csv(" + SharedDuckDb.path(file.path()) + ", columns = {'r': 'bigint', "
                + each(i -> "'c" + i + "': 'varchar'")
                + "}, auto_detect = false, header = false, delim = ',', quote = '\"', escape = '\"', new_line = '\\n',"
                + " allow_quoted_nulls = false, compression = 'none', hive_partitioning = false, parallel = "
                + !hasLineBreaks + ","
                + " max_line_size = " + longestLine + ", buffer_size = " + 2 * longestLine + ")";
    }

    private String shown() {
        return "source '" + spec.name() + "'";
    }

    private String value(int column) {
        Mapping mapping = mappings.get(column);
        Type type = mapping.cellType();
        List<String> nulls = spec.options().nulls();
        String cell = "c" + column;
        if (!nulls.isEmpty()) {

            cell = "case when " + cell + " not in (" + SharedDuckDb.literals(nulls) + ") then " + cell + " end";
        }
        return type.equals(Type.TEXT) || mapping.format().isPresent()
                ? cell
                : "try_cast(" + cell + " as " + SharedDuckDb.typeName(type) + ")";
    }

    private String each(IntFunction<String> column) {
        return IntStream.range(0, mappings.size()).mapToObj(column).collect(Collectors.joining(", "));
    }

    @Override
    public void close() {
        file.close();
    }

    /** No value can make the sort fail, so it was short of memory or disk. */
    private static LoadstarException shortOfRoom(LoadstarException cause) {
        return Fault.ENVIRONMENT.failure(
                cause.getMessage().split("\n", 2)[0]
                        + "\nSorting its rows needs room in the temporary folder (java.io.tmpdir).",
                cause);
    }
}
