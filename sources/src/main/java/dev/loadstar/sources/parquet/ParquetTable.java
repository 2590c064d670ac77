package dev.loadstar.sources.parquet;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.sources.duckdb.ChunkCursor;
import dev.loadstar.sources.duckdb.QueryRecords;
import dev.loadstar.sources.duckdb.QueryRows;
import dev.loadstar.sources.duckdb.SharedDuckDb;
import dev.loadstar.sources.duckdb.SqlCasts;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.table.FastRows;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.spi.source.Convention;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Parquet file. */
public final class ParquetTable implements RawTable {
    private static final String ROW_NUMBER = "file_row_number";

    private final DataFile file;
    private final ReadOptions options;
    private final List<ParquetColumn> columns = new ArrayList<>();
    private final String from;
    private final Set<String> declared;
    private final Set<String> allNull = new HashSet<>();
    private final Set<String> undecodable = new HashSet<>();
    private boolean chunksRead;

    /**
     * A node of the file's schema, which has the names before DuckDB makes them unique.
     *
     * @param physical how its values are stored
     */
    private record Node(String name, String physical, boolean nullType, int precision, List<Node> children) {}

    /** A binary column is read only if it is among the {@code declared} names. */
    public ParquetTable(DataFile file, SourceSpec spec) {
        this.file = file;
        options = spec.options();
        declared = spec.looseDeclared();
        String select = "select name, type, starts_with(logical_type, 'NullType'), coalesce(precision, 0),"
                + " coalesce(num_children, 0) from parquet_schema(" + SharedDuckDb.path(file.path()) + ")";
        List<Node> nodes =
                node(SharedDuckDb.query(file.name(), select).iterator()).children();
        List<String> aliases = Lists.generate(nodes.size(), i -> "c" + i);
        from = "read_parquet(" + SharedDuckDb.path(file.path()) + ", hive_partitioning = false) as raw("
                + String.join(", ", aliases) + ")";
        add(List.of(), nodes, aliases);
    }

    /** The next node of a schema that is listed depth first. */
    private static Node node(Iterator<List<String>> schema) {
        List<String> row = schema.next();
        List<Node> children = new ArrayList<>();
        for (int left = Integer.parseInt(row.get(4)); left > 0; left--) {
            children.add(node(schema));
        }
        return new Node(row.get(0), row.get(1), row.get(2).equals("true"), Integer.parseInt(row.get(3)), children);
    }

    /** Adds the nodes that {@code values} select, and for a struct its members instead. */
    private void add(List<String> parents, List<Node> nodes, List<String> values) {
        List<List<String>> described =
                SharedDuckDb.query(file.name(), "describe select " + String.join(", ", values) + " from " + from);
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            String type = described.get(i).get(1);
            String value = values.get(i);
            List<String> path =
                    Stream.concat(parents.stream(), Stream.of(node.name())).toList();
            if (type.startsWith("STRUCT(") && type.endsWith(")")) {
                List<String> members = IntStream.rangeClosed(1, node.children().size())
                        .mapToObj(member -> "struct_extract_at(" + value + ", " + member + ")")
                        .toList();
                add(path, node.children(), members);
            } else {
                columns.add(column(path, node, type, value).within(parents));
            }
        }
    }

    private ParquetColumn column(List<String> path, Node node, String type, String value) {
        String name = String.join("_", path);
        boolean isDeclared = declared.contains(Names.loose(name));
        if (type.equals("INTEGER") || node.physical().equals("FIXED_LEN_BYTE_ARRAY")) {
            readChunks();
        }
        if (node.nullType() || (type.equals("INTEGER") && allNull.contains(String.join(", ", path)))) {
            return ParquetColumn.untyped(name);
        }
        if (undecodable.contains(String.join(", ", path))) {
            return ParquetColumn.blocked(
                    name, "it has fixed-length values in the BYTE_STREAM_SPLIT encoding; export it with another");
        }
        if (node.precision() > Type.MAX_PRECISION) {
            // DuckDB would read it as a double.
            return ParquetColumn.blocked(name, "it is a decimal of over " + Type.MAX_PRECISION + " digits");
        }
        if (type.equals("BLOB") && isDeclared) {
            return any(value + " is not null and try(decode(" + value + ")) is null")
                    ? ParquetColumn.blocked(name, "it is binary, and not UTF-8")
                    : ParquetColumn.of(name, "VARCHAR", "decode(" + value + ")");
        }
        if (node.physical().equals("INT96")
                && !isDeclared
                && any(value + " not between '0001-01-01' and '9999-12-31 23:59:59.999999'")) {
            return ParquetColumn.blocked(
                    name,
                    "it has timestamps outside the years 1 to 9999; declare it as `timestamp` to have them treated as bad values");
        }
        return ParquetColumn.of(name, type, value);
    }

    private boolean any(String condition) {
        return !SharedDuckDb.query(file.name(), "select 1 from " + from + " where " + condition + " limit 1")
                .isEmpty();
    }

    /**
     * Finds two kinds of column in the metadata: those of only NULLs, which some writers type as 32-bit integers, and
     * fixed-length ones in the BYTE_STREAM_SPLIT encoding, which DuckDB cannot decode.
     */
    private void readChunks() {
        if (chunksRead) {
            return;
        }
        chunksRead = true;
        String select = "select path_in_schema,"
                + " bool_and(stats_null_count is not distinct from num_values) and sum(num_values) > 0,"
                + " bool_or(type = 'FIXED_LEN_BYTE_ARRAY' and contains(encodings, 'BYTE_STREAM_SPLIT'))"
                + " from parquet_metadata(" + SharedDuckDb.path(file.path()) + ") group by all";
        for (List<String> row : SharedDuckDb.query(file.name(), select)) {
            if (row.get(1).equals("true")) {
                allNull.add(row.get(0));
            }
            if (row.get(2).equals("true")) {
                undecodable.add(row.get(0));
            }
        }
    }

    @Override
    public List<Field> fields() {
        return Lists.map(columns, ParquetColumn::field);
    }

    @Override
    public Optional<FastRows> fastRows(List<Mapping> mappings, ZoneId zone) {
        SqlCasts casts = new SqlCasts(zone);
        List<String> values = new ArrayList<>();
        Map<String, Convention.Use> conventions = new HashMap<>();
        for (Mapping mapping : mappings) {
            Type type = mapping.column().type();
            Optional<ParquetColumn> column = mapping.field()
                    .map(columns::get)
                    .filter(found -> found.field().type().isPresent());
            Optional<String> value =
                    column.isPresent() ? column.get().readAs(mapping, casts, options) : Optional.of("null");
            if (value.isEmpty() || !mapping.cells().isPlain()) {
                return Optional.empty();
            }
            values.add("(" + value.get() + ")::" + SharedDuckDb.typeName(type));
            if (type.isNumber()
                    && !mapping.isOffset()
                    && column.filter(ParquetColumn::isText).isPresent()) {
                // The query does not tell whether it met a decimal point.
                conventions.put(mapping.column().name(), new Convention.Use(Convention.DECIMAL_POINT, false));
            }
        }
        boolean shadowed = fields().stream().anyMatch(field -> field.name().equalsIgnoreCase(ROW_NUMBER));
        String select = "select " + QueryRows.named(values);
        Optional<String> numbered =
                shadowed ? Optional.empty() : Optional.of(select + ", " + ROW_NUMBER + " + 1\nfrom " + from);
        return mappings.isEmpty()
                ? Optional.empty()
                : Optional.of(new QueryRows(file.name(), mappings, select + "\nfrom " + from, numbered, conventions));
    }

    @Override
    public Records records(Set<Integer> wanted) {
        String cells = IntStream.range(0, columns.size())
                .mapToObj(i -> wanted.contains(i) ? columns.get(i).text() : "null::varchar")
                .collect(Collectors.joining(", "));
        return new QueryRecords(
                new ChunkCursor(file.name(), "select " + cells + " from " + from), UnaryOperator.identity());
    }
}
