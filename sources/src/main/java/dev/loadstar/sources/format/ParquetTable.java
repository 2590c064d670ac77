package dev.loadstar.sources.format;

import dev.loadstar.sources.engine.Cursor;
import dev.loadstar.sources.engine.Engine;
import dev.loadstar.sources.location.DataFile;
import dev.loadstar.spi.source.Field;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBDataChunkReader;
import org.jspecify.annotations.Nullable;

/** A Parquet file. */
public final class ParquetTable implements RawTable {
    private static final String ROW_NUMBER = "file_row_number";

    private final DataFile file;
    private final List<ParquetColumn> columns = new ArrayList<>();
    private final String from;
    private @Nullable Set<String> allNull;

    /** A node of the file's schema, which has the names before DuckDB makes them unique. */
    private record Node(String name, int children, boolean nullType, int precision) {}

    public ParquetTable(DataFile file) {
        this.file = file;
        String scan = "read_parquet(" + Engine.path(file.path()) + ", hive_partitioning = false)";
        List<List<String>> described = Engine.query(file.name(), "describe from " + scan);
        List<Node> nodes = topLevel();
        StringJoiner aliases = new StringJoiner(", ", " as raw(", ")");
        for (int i = 0; i < described.size(); i++) {
            aliases.add("c" + i);
            String type = described.get(i).get(1);
            boolean untyped = nodes.get(i).nullType() || (type.equals("INTEGER") && isAllNull(nodes.get(i)));
            columns.add(untyped ? ParquetColumn.untyped(nodes.get(i).name()) : column(nodes.get(i), type, "c" + i));
        }
        from = scan + aliases;
    }

    private static ParquetColumn column(Node node, String engineType, String alias) {
        if (node.precision() > Type.MAX_PRECISION) {
            // DuckDB would read it as a double.
            return ParquetColumn.blocked(node.name(), "it is a decimal of over " + Type.MAX_PRECISION + " digits");
        }
        return ParquetColumn.of(node.name(), engineType, alias);
    }

    /** Some writers give a column of nothing but NULL the type of a 32-bit integer, for want of a better one. */
    private boolean isAllNull(Node node) {
        if (allNull == null) {
            String select = "select path_in_schema from parquet_metadata(" + Engine.path(file.path()) + ") group by all"
                    + " having bool_and(stats_null_count is not distinct from num_values) and sum(num_values) > 0";
            allNull = Engine.query(file.name(), select).stream()
                    .map(row -> row.get(0))
                    .collect(Collectors.toSet());
        }
        return allNull.contains(node.name());
    }

    /** The root's children, out of a schema that is listed depth first. */
    private List<Node> topLevel() {
        String select = "select name, coalesce(num_children, 0), starts_with(logical_type, 'NullType'),"
                + " coalesce(precision, 0) from parquet_schema(" + Engine.path(file.path()) + ") offset 1";
        List<Node> nodes = new ArrayList<>();
        int descendants = 0;
        for (List<String> row : Engine.query(file.name(), select)) {
            Node node = new Node(
                    row.get(0), Integer.parseInt(row.get(1)), row.get(2).equals("true"), Integer.parseInt(row.get(3)));
            if (descendants == 0) {
                nodes.add(node);
            } else {
                descendants--;
            }
            descendants += node.children();
        }
        return nodes;
    }

    @Override
    public List<Field> fields() {
        return columns.stream().map(ParquetColumn::field).toList();
    }

    @Override
    public boolean isPlainText() {
        return false;
    }

    @Override
    public Optional<Relation> relation() {
        boolean shadowed = fields().stream().anyMatch(field -> field.name().equalsIgnoreCase(ROW_NUMBER));
        return Optional.of(new Relation(
                from,
                columns.stream().map(ParquetColumn::cell).toList(),
                shadowed ? Optional.empty() : Optional.of(ROW_NUMBER + " + 1")));
    }

    @Override
    public Records records(Set<Integer> wanted) {
        String cells = IntStream.range(0, columns.size())
                .mapToObj(i -> wanted.contains(i) ? columns.get(i).text() : "null::varchar")
                .collect(Collectors.joining(", "));
        return new QueryRecords(new Cursor(file.name(), "select " + cells + " from " + from));
    }

    private static final class QueryRecords implements Records {
        private final Cursor cursor;
        private @Nullable DuckDBDataChunkReader chunk;
        private int row;

        QueryRecords(Cursor cursor) {
            this.cursor = cursor;
        }

        @Override
        public @Nullable String @Nullable [] next() {
            while (chunk == null || row == chunk.rowCount()) {
                chunk = cursor.next();
                row = 0;
                if (chunk == null) {
                    return null;
                }
            }
            @Nullable String[] cells = new String[(int) chunk.columnCount()];
            for (int i = 0; i < cells.length; i++) {
                cells[i] = chunk.vector(i).getString(row);
            }
            row++;
            return cells;
        }

        @Override
        public void close() {
            cursor.close();
        }
    }
}
