package dev.loadstar.star;

import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/** A table with one member for each natural key. */
public sealed interface Dimension {
    /** The key of the member that stands for "not known". */
    long UNKNOWN = -1;

    Table table();

    List<Check> checks();

    /** The column of the surrogate key. */
    default String keyColumn() {
        return table().primaryKey().get(0);
    }

    default List<Column> naturalKey() {
        return table().naturalKey().stream().map(table()::column).toList();
    }

    /** A dimension whose members are rows of its input, with minted keys. */
    record Minted(
            Table table, Pipeline pipeline, List<Formula> columns, boolean refusesDisagreement, List<Check> checks)
            implements Dimension {}

    /** A member for each day. A side without a bound grows by whole years, as far as its limit. */
    record Calendar(Table table, Optional<LocalDate> from, Optional<LocalDate> to, List<Check> checks)
            implements Dimension {
        private static final LocalDate EARLIEST = LocalDate.of(1900, 1, 1);
        private static final LocalDate LATEST = LocalDate.of(2100, 12, 31);

        /** The first day that it may hold. */
        public LocalDate first() {
            return from.orElse(EARLIEST);
        }

        /** The last day that it may hold. */
        public LocalDate last() {
            return to.orElse(LATEST);
        }

        public boolean grows() {
            return from.isEmpty() || to.isEmpty();
        }
    }
}
