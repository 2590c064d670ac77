package dev.loadstar.internal.plan.delta;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.plan.step.Sizes;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.plan.step.Workspace;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A table that a tree reads, with its number of rows, and how it has changed since the tree's result was last made. */
public record StoredTable(Table table, long size, TableChange change) {
    /** A staged row's identity. It stays the same for as long as the row does, and no other row ever has it. */
    public static final List<Column> ROW_ID = List.of(Table.BATCH, Table.ROW);

    public static StoredTable unchanged(Table table, long size) {
        return new StoredTable(table, size, TableChange.NONE);
    }

    public String name() {
        return table.name();
    }

    /** All of its columns, under the name that a tree has for its rows. */
    public Rel.Scan scan(String relation) {
        return new Rel.Scan(
                name(),
                relation,
                Lists.map(table.columns(), column -> new Reference(relation, column.name(), column.type())));
    }

    /** Whether its rows are sought by an index, and not by reading them all. */
    public boolean isSought(Workspace work) {
        return work.dialect().findsRowsByIndex() && !Sizes.isSmall(size);
    }

    /** Makes sure of an index that begins with these columns, if it is worth having. */
    public void index(Workspace work, List<Column> columns) {
        if (isSought(work) && !isKeyedBy(work, columns)) {
            work.index(name(), columns);
        }
    }

    /** Whether one of the keys that it was created with begins with these columns. */
    boolean isKeyedBy(Workspace work, List<Column> columns) {
        Set<String> names = Set.copyOf(Lists.map(columns, Column::name));
        boolean declared =
                table.kind() == Table.Kind.DIMENSION || work.capabilities().declaresKeys();
        return declared
                && Stream.of(table.primaryKey(), table.uniqueKey())
                        .anyMatch(key -> key.size() >= names.size() && names.containsAll(key.subList(0, names.size())));
    }
}
