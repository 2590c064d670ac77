package dev.loadstar.shadow;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.Records;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Control rows that wait for the switch, as one change for each table, since an engine may pay dearly for each. */
final class DeferredRecords implements Records {
    /** Well under any engine's limit on a statement, even once it is quoted for the journal. */
    private static final int LONGEST_GROUP = 200_000;

    private static final class Pending {
        final Map<Column, Set<Object>> removed = new LinkedHashMap<>();
        final List<List<@Nullable Object>> added = new ArrayList<>();
        List<Column> columns = List.of();

        void remove(Column column, Object value) {
            removed.computeIfAbsent(column, any -> new LinkedHashSet<>()).add(value);
        }
    }

    private final Dialect dialect;
    private final Map<String, Pending> tables = new LinkedHashMap<>();

    DeferredRecords(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public void insert(String table, List<Column> columns, List<@Nullable Object[]> rows) {
        for (@Nullable Object[] row : rows) {
            Pending pending = tables.computeIfAbsent(table, any -> new Pending());
            pending.columns = columns;
            pending.added.add(Arrays.asList(row));
            pending.remove(columns.get(0), Objects.requireNonNull(row[0]));
        }
    }

    @Override
    public void delete(String table, Column column, List<Object> values) {
        for (Object value : values) {
            Pending pending = tables.computeIfAbsent(table, any -> new Pending());
            pending.remove(column, value);
            pending.added.removeIf(row -> value.equals(row.get(pending.columns.indexOf(column))));
        }
    }

    void clear() {
        tables.clear();
    }

    List<Change> changes() {
        List<Change> changes = new ArrayList<>();
        tables.forEach((table, pending) -> changes.add(new Change.Recorded(
                table, Lists.map(pending.columns, Column::name), removed(pending), groups(pending))));
        return changes;
    }

    private String removed(Pending pending) {
        List<Sql> conditions = new ArrayList<>();
        pending.removed.forEach((column, values) -> conditions.add(Sql.of(
                "{} in ({})",
                Sql.name(column.name()),
                Sql.list(Lists.map(
                        values,
                        value -> value instanceof Long number ? Sql.number(number) : literal(value, column))))));
        return Sql.join(" or ", conditions).toString();
    }

    private List<String> groups(Pending pending) {
        List<StringJoiner> groups = new ArrayList<>();
        for (List<@Nullable Object> values : pending.added) {
            String row = Sql.of(
                            "({})",
                            Sql.list(
                                    Lists.generate(values.size(), i -> literal(values.get(i), pending.columns.get(i)))))
                    .toString();
            if (groups.isEmpty() || groups.get(groups.size() - 1).length() + row.length() > LONGEST_GROUP) {
                groups.add(new StringJoiner(", ", "values ", ""));
            }
            groups.get(groups.size() - 1).add(row);
        }
        return Lists.map(groups, StringJoiner::toString);
    }

    private Sql literal(@Nullable Object value, Column column) {
        return dialect.render(new Expression.Literal(value, column.type()));
    }
}
