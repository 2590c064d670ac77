package dev.loadstar.internal.engine.store;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.type.Column;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The rows of one control table, read and written in the session's open transaction. */
record ControlRows(Session session, ControlTable table) {
    /** A row whose values are asked for by column name. */
    record Entry(Map<String, Integer> positions, Row row) {
        String text(String column) {
            return row.text(position(column));
        }

        long number(String column) {
            return row.number(position(column));
        }

        <T> Optional<T> find(String column, Class<T> type) {
            return Optional.ofNullable(type.cast(row.values().get(position(column))));
        }

        /** Its values in order, with some of them replaced. */
        @Nullable
        Object[] with(Map<String, Object> changes) {
            @Nullable Object[] values = row.values().toArray();
            changes.forEach((column, value) -> values[position(column)] = value);
            return values;
        }

        private int position(String column) {
            return Objects.requireNonNull(positions.get(column), column);
        }
    }

    List<Entry> orderedBy(String column) {
        return select(table.table(), Sql.of("order by {}", Sql.name(column)));
    }

    List<Entry> where(Sql condition) {
        return select(table.table(), Sql.of("where {}", condition));
    }

    /** Reads the table's columns from the table itself or from a copy of it. */
    List<Entry> select(Sql from, Sql clauses) {
        Map<String, Integer> positions = new HashMap<>();
        table.columns().forEach(column -> positions.put(column.name(), positions.size()));
        Sql query = Sql.of("select {columns} from {from} {clauses}")
                .with("columns", table.columnNames())
                .with("from", from)
                .with("clauses", clauses);
        return Lists.map(
                session.query(query, Lists.map(table.columns(), Column::type)), row -> new Entry(positions, row));
    }

    /** Reads each row under the text of its first column. A warehouse of an earlier format may lack the table. */
    <T> Map<String, T> byKey(Set<String> relations, Function<Entry, T> reader) {
        Map<String, T> all = new LinkedHashMap<>();
        if (relations.contains(table.name())) {
            orderedBy(key()).forEach(entry -> all.put(entry.text(key()), reader.apply(entry)));
        }
        return all;
    }

    void insert(@Nullable Object... values) {
        insertAll(Collections.singletonList(values));
    }

    void insertAll(List<@Nullable Object[]> rows) {
        session.run(open -> session.transaction().records().insert(table.name(), table.columns(), rows));
    }

    /** Inserts a row in place of any that has the same first column. */
    void replace(@Nullable Object... values) {
        delete(key(), Objects.requireNonNull(values[0]));
        insert(values);
    }

    void delete(String column, Object value) {
        deleteAll(column, List.of(value));
    }

    void deleteAll(String column, List<Object> values) {
        session.run(open -> session.transaction().records().delete(table.name(), table.column(column), values));
    }

    private String key() {
        return table.columns().get(0).name();
    }
}
