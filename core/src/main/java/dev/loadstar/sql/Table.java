package dev.loadstar.sql;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.stream.Stream;

/**
 * The logical shape of a table, the same on every backend.
 *
 * @param primaryKey empty if there is none
 * @param naturalKey a dimension's unique columns, which are NULL only in the unknown member; else empty
 * @param references from each key column, which is never NULL, to the dimension whose key it holds
 */
public record Table(
        String name,
        Kind kind,
        List<Column> columns,
        List<String> primaryKey,
        List<String> naturalKey,
        List<ForeignKey> references) {
    /** In staging and facts: the batch that a row came in. */
    public static final Column BATCH = new Column("_batch", Type.INTEGER);

    /** In staging, and in a fact that stores no key: the row's place in its file, from 1, the header not counted. */
    public static final Column ROW = new Column("_row", Type.INTEGER);

    /** In facts: the run that loaded the row. */
    public static final Column RUN = new Column("_run", Type.INTEGER);

    /** In the staging of a watermarked source: the batch that replaced or retired the row. */
    public static final Column UNTIL = new Column("_until", Type.INTEGER);

    /** In a dimension with history: when a version starts, when it ends, and whether it is the last. */
    public static final Column VALID_FROM = new Column("valid_from", Type.TIMESTAMP);

    public static final Column VALID_TO = new Column("valid_to", Type.TIMESTAMP);
    public static final Column IS_CURRENT = new Column("is_current", Type.BOOLEAN);

    /** In a dimension: the key of the member that stands for "not known". */
    public static final long UNKNOWN_KEY = -1;

    /** A table's part in the star. The kinds are loaded in this order, so a table can read no kind that comes after its own. */
    public enum Kind {
        STAGING,
        DIMENSION,
        FACT,
        BRIDGE,
        MART;

        /** Whether it holds dimensions' keys and has none of its own, so that its rows can be deleted and loaded again. */
        public boolean isReloaded() {
            return switch (this) {
                case FACT, BRIDGE -> true;
                case STAGING, DIMENSION, MART -> false;
            };
        }
    }

    /** A mart has no keys. */
    public static Table mart(String name, List<Column> columns) {
        return new Table(name, Kind.MART, columns, List.of(), List.of(), List.of());
    }

    /** A column that holds another table's primary key. */
    public record ForeignKey(String column, String table, String key) {}

    /** What no two of a dimension's rows share: the natural key, and under history a version's start. */
    public List<String> uniqueKey() {
        boolean versioned = columns.containsAll(List.of(VALID_FROM, VALID_TO, IS_CURRENT))
                && !naturalKey.contains(VALID_FROM.name());
        return versioned && !naturalKey.isEmpty()
                ? Stream.concat(naturalKey.stream(), Stream.of(VALID_FROM.name()))
                        .toList()
                : naturalKey;
    }

    public Column column(String name) {
        return columns.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public List<String> columnNames() {
        return Lists.map(columns, Column::name);
    }
}
