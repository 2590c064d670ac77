package dev.loadstar.sources.typing;

import dev.loadstar.sources.engine.Cursor;
import dev.loadstar.sources.engine.Engine;
import dev.loadstar.sources.format.RawTable;
import dev.loadstar.sources.format.Relation;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Convention;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.NativeQuery;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The fast pace for a file with types of its own: one SELECT that types a whole file inside DuckDB. It lets through only the cells that it is sure
 * {@link CellReader} would read the same way, and fails on any other.
 */
public final class StrictSelect implements QuickRows {
    private final String file;
    private final List<Type> types;
    private final List<String> values;
    private final Relation relation;
    private final Map<String, Convention.Use> conventions;

    private StrictSelect(
            String file,
            List<Type> types,
            List<String> values,
            Relation relation,
            Map<String, Convention.Use> conventions) {
        this.conventions = conventions;
        this.file = file;
        this.types = types;
        this.values = values;
        this.relation = relation;
    }

    /** The table's rows, unless SQL cannot read it or one of the columns. */
    public static Optional<QuickRows> rows(
            SourceSpec spec, String file, RawTable table, List<Mapping> columns, ZoneId zone) {
        Optional<Relation> relation = table.relation();
        if (relation.isEmpty() || columns.isEmpty()) {
            return Optional.empty();
        }
        List<Field> fields = table.fields();
        SqlCasts casts = new SqlCasts(zone);
        ReadOptions options = spec.options();
        List<String> values = new ArrayList<>();
        Map<String, Convention.Use> conventions = new HashMap<>();
        for (Mapping mapping : columns) {
            if (mapping.format().isPresent()) {
                return Optional.empty();
            }
            Type type = mapping.column().type();
            Optional<Type> own =
                    mapping.field().flatMap(field -> fields.get(field).type());
            Optional<String> value = Optional.of("null");
            if (own.isPresent() && mapping.isOffset()) {
                // Text with an offset is left to the examination, in a zone that changes its clocks.
                Relation.Cell cell = relation.get().cells().get(mapping.field().orElseThrow());
                value = Optional.of(cell.instant() ? casts.offsets(cell.sql()) : "null");
            } else if (own.isPresent()) {
                // NaN and infinity need no such care, as the casts fail on them.
                if (!own.get().equals(Type.TEXT) && new Nulls(options.nulls()).mayHave(own.get())) {
                    return Optional.empty();
                }
                if (own.get().equals(Type.TEXT) && type.isNumber()) {
                    // The query does not tell whether it met a point.
                    conventions.put(mapping.column().name(), new Convention.Use(Convention.DECIMAL_POINT, false));
                }
                int field = mapping.field().orElseThrow();
                Relation.Cell cell = relation.get().cells().get(field);
                value = own.get().equals(Type.TEXT)
                        ? fromText(
                                casts,
                                cell,
                                type,
                                options,
                                options.decimalMark().isEmpty() && Survey.doubtsWholeNumbers(table, type))
                        : casts.convert(cell, own.get(), type);
            }
            if (value.isEmpty()) {
                return Optional.empty();
            }
            values.add("(" + value.get() + ")::" + SqlCasts.name(type));
        }
        List<Type> types =
                columns.stream().map(mapping -> mapping.column().type()).toList();
        return Optional.of(new StrictSelect(file, types, values, relation.get(), conventions));
    }

    private static Optional<String> fromText(
            SqlCasts casts, Relation.Cell cell, Type type, ReadOptions options, boolean doubtsPoints) {
        boolean commas = type.isNumber() && options.decimalMark().equals(Optional.of(','));
        Relation.Cell standard = commas ? new Relation.Cell(SqlCasts.withDecimalComma(cell.sql()), false) : cell;
        return casts.convert(standard, Type.TEXT, type)
                .map(value -> type.isNumber() && doubtsPoints ? SqlCasts.unlessGrouped(cell.sql(), value) : value)
                .map(value -> new Nulls(options.nulls()).orElse(cell.sql(), value));
    }

    @Override
    public Map<String, Convention.Use> conventions() {
        return conventions;
    }

    @Override
    public Optional<NativeQuery> nativeQuery() {
        return relation.rowNumber()
                .map(number -> new NativeQuery(
                        Engine.NAME,
                        select(Stream.concat(values.stream(), Stream.of(number)).toList())));
    }

    @Override
    public Batches batches() {
        List<String> selected = IntStream.range(0, values.size())
                .mapToObj(i -> ChunkBatches.encode(values.get(i), types.get(i)))
                .toList();
        return new ChunkBatches(new Cursor(file, select(selected)), types.size());
    }

    private String select(List<String> selected) {
        return IntStream.range(0, selected.size())
                .mapToObj(i -> selected.get(i) + " as v" + i)
                .collect(Collectors.joining(",\n", "select ", "\nfrom " + relation.from()));
    }
}
