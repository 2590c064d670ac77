package dev.loadstar.tools.compare;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A fingerprint of a table's rows that depends on their values alone, and not on their order or their storage. */
final class Checksum {
    /** The hash of a row without values. */
    static final long START = 1;

    private Checksum() {}

    static String of(Session session, Table table) {
        List<Column> columns = Staging.dataColumns(table);
        long[] total = new long[1];
        session.stream(select(table.name(), columns), types(columns), row -> total[0] += hash(row));
        return HexFormat.of().toHexDigits(total[0]);
    }

    /** Selects the columns and a constant, which keeps the SQL valid if there are no columns. */
    static Sql select(String table, List<Column> wanted) {
        List<Sql> columns = Stream.concat(
                        wanted.stream().map(column -> Sql.column("t", column.name())), Stream.of(Sql.number(1)))
                .toList();
        return Sql.of("select {} from {} t", Sql.list(columns), Sql.table(table));
    }

    static List<Type> types(List<Column> columns) {
        return Lists.map(columns, Column::type);
    }

    /** Rows are summed, so each one's bits are mixed well enough that two changes do not cancel out. */
    static long hash(Row row) {
        long hash = START;
        for (Object value : row.values()) {
            hash = extend(hash, value);
        }
        return hash;
    }

    /** The hash of a row with one more value. */
    static long extend(long before, @Nullable Object value) {
        long hash = mix(before + (value == null ? 0 : 1));
        if (value instanceof Long number) {
            hash = mix(hash ^ number);
        } else if (value instanceof Double number) {
            hash = mix(hash ^ Double.doubleToLongBits(number + 0.0));
        } else if (value != null) {
            String text = value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
            for (int i = 0; i < text.length(); i++) {
                hash = mix(hash ^ text.charAt(i));
            }
        }
        return hash;
    }

    private static long mix(long value) {
        long mixed = (value + 0x9e3779b97f4a7c15L) * 0xbf58476d1ce4e5b9L;
        return mixed ^ (mixed >>> 29);
    }
}
