package dev.loadstar.internal.plan.step;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Optional;

/**
 * How a table differs from what it was. A row that has changed is both removed and added, and so may be one that has not.
 *
 * @param added tables, or queries in brackets, with the table's columns; likewise {@code removed}
 * @param size about how many rows were added, for judging whether they are most
 * @param isAdded whether a row t of the table is one of those, if that can be told
 */
public record TableChange(List<Sql> added, List<Sql> removed, long size, Optional<Sql> isAdded, boolean isWhole) {
    public static final TableChange NONE = new TableChange(List.of(), List.of(), 0, Optional.of(Clauses.NEVER), false);

    public TableChange(List<Sql> added, List<Sql> removed, long size, Optional<Sql> isAdded) {
        this(added, removed, size, isAdded, false);
    }

    /** For a table that was loaded whole. Takes a copy of it as it was. */
    public static TableChange between(String copy, String table, long size) {
        return new TableChange(
                List.of(Sql.table(table)), List.of(Sql.table(copy)), size, Optional.of(Clauses.ALWAYS), true);
    }

    public boolean isEmpty() {
        return added.isEmpty() && removed.isEmpty();
    }

    public TableChange removing(Sql rows) {
        return new TableChange(added, Lists.concat(removed, List.of(rows)), size, isAdded);
    }

    /** Some of its parts as one item of a FROM, without an alias. There must be at least one. */
    public static Sql united(Table table, List<Sql> parts) {
        Sql columns = Sql.list(Clauses.columns("t", table.columnNames()));
        return Sql.of(
                "({})",
                Sql.join("\nunion all ", Lists.map(parts, part -> Sql.of("select {} from {} t", columns, part))));
    }
}
