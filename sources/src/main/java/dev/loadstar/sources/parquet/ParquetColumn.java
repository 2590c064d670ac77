package dev.loadstar.sources.parquet;

import dev.loadstar.sources.duckdb.SqlCasts;
import dev.loadstar.sources.typing.NullSpellings;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A Parquet column in loadstar's types.
 *
 * @param sql its value, exactly as the file has it
 * @param utc whether that is a timestamp in UTC, still to be moved to the model's zone
 */
record ParquetColumn(Field field, String sql, boolean utc) {
    /** The column that DuckDB reads as {@code engineType}, under the alias {@code sql}. */
    static ParquetColumn of(String name, String engineType, String sql) {
        String nanoseconds = "(epoch_ns(" + sql + ") // 1000 - (epoch_ns(" + sql + ") % 1000 < 0)::int)";
        return switch (engineType) {
            case "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER", "UBIGINT" ->
                typed(name, Type.INTEGER, sql);
            case "DOUBLE" -> typed(name, Type.DOUBLE, sql);
            // Through text, the float 0.1 becomes 0.1 rather than 0.10000000149.
            case "FLOAT" -> typed(name, Type.DOUBLE, sql + "::varchar::double");
            case "BOOLEAN" -> typed(name, Type.BOOLEAN, sql);
            case "VARCHAR", "UUID", "JSON" -> typed(name, Type.TEXT, sql + "::varchar");
            case "DATE" -> typed(name, Type.DATE, sql);
            case "TIME", "TIME WITH TIME ZONE" -> typed(name, Type.TIME, sql + "::time");
            case "TIME_NS" -> typed(name, Type.TIME, "left(" + sql + "::varchar, 15)::time");
            case "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS" -> typed(name, Type.TIMESTAMP, sql + "::timestamp");
            case "TIMESTAMP_NS" -> timestamp(name, sql, nanoseconds, false);
            case "TIMESTAMP WITH TIME ZONE" -> timestamp(name, sql, "epoch_us(" + sql + ")", true);
            case "TIMESTAMPTZ_NS" -> timestamp(name, sql, nanoseconds, true);
            default ->
                Type.parse(engineType)
                        .map(decimal -> typed(name, decimal, sql))
                        .orElseGet(() -> blocked(name, obstacle(engineType)));
        };
    }

    static ParquetColumn untyped(String name) {
        return new ParquetColumn(Field.untyped(name), "null", false);
    }

    static ParquetColumn blocked(String name, String why) {
        return new ParquetColumn(new Field(name, Optional.empty(), Optional.of(why)), "null", false);
    }

    private static ParquetColumn typed(String name, Type type, String sql) {
        return new ParquetColumn(Field.of(name, type), sql, false);
    }

    private static ParquetColumn timestamp(String name, String sql, String microseconds, boolean instant) {
        String value = "case when not isfinite(" + sql + ") then " + sql + "::varchar::timestamp else make_timestamp("
                + microseconds + ") end";
        return new ParquetColumn(Field.of(name, Type.TIMESTAMP), value, instant);
    }

    private static String obstacle(String engineType) {
        if (engineType.endsWith("]")) {
            return "it is a list";
        }
        String kind = engineType.replaceFirst("(?s)\\(.*", "").toLowerCase(Locale.ROOT);
        return switch (kind) {
            case "map" -> "it is a map";
            case "blob" -> "it is binary; if it holds UTF-8, declare it as `text` under `columns`";
            default -> "it is of the type " + kind;
        };
    }

    /** The column as a member of the structs along {@code path}. */
    ParquetColumn within(List<String> path) {
        List<String> parents = IntStream.rangeClosed(1, path.size())
                .mapToObj(depth -> String.join("_", path.subList(0, depth)))
                .toList();
        return new ParquetColumn(field.nested(parents, false), sql, utc);
    }

    boolean isText() {
        return field.type().equals(Optional.of(Type.TEXT));
    }

    /** SQL for the staged value, unless only the careful read can convert this column. */
    Optional<String> readAs(Mapping mapping, SqlCasts casts, ReadOptions options) {
        if (mapping.isOffset()) {
            // Text with an offset fails the timestamp's own cast, in a zone that changes its clocks.
            return Optional.of(utc ? casts.offsets(sql) : "null");
        }
        Type sourceType = field.type().orElseThrow();
        Type type = mapping.column().type();
        NullSpellings nulls = new NullSpellings(options.nulls());
        if (!isText()) {
            // NaN and infinity among the `nulls` need no test, as the casts fail on them.
            return nulls.mayHave(sourceType) ? Optional.empty() : casts.convert(sql, utc, sourceType, type);
        }
        boolean commas = type.isNumber() && options.decimalMark().equals(Optional.of(','));
        boolean pointsMayGroup =
                type.equals(Type.INTEGER) && options.decimalMark().isEmpty();
        return casts.convert(commas ? SqlCasts.withDecimalComma(sql) : sql, false, sourceType, type)
                .map(value -> pointsMayGroup ? SqlCasts.unlessGrouped(sql, value) : value)
                .map(value -> SqlCasts.unlessNull(sql, value, nulls));
    }

    /** The value as {@link Records} has it. */
    String text() {
        String text = "(" + sql + ")::varchar";
        return utc ? "replace(" + text + " || 'Z', 'infinityZ', 'infinity')" : text;
    }
}
