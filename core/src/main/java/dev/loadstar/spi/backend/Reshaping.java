package dev.loadstar.spi.backend;

import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Map;

/**
 * What a migration or staging does to a table that exists, as far as its users' views and indexes are concerned.
 *
 * @param dropped whether the whole table goes
 * @param columns those that go or get another type, under their new names
 * @param lost those of them that do not come back
 * @param renames by the old name of a column, its new one
 */
public record Reshaping(
        String table, boolean dropped, List<String> columns, List<String> lost, Map<String, String> renames) {
    public static Reshaping dropping(Table table) {
        return new Reshaping(table.name(), true, table.columnNames(), table.columnNames(), Map.of());
    }

    /** Whether a query over the table as it was could fail afterwards. */
    public boolean mayBreakReaders() {
        return !columns.isEmpty() || !renames.isEmpty();
    }
}
