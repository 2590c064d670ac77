package dev.loadstar.testkit.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.base.Maps;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.sql.Table;
import dev.loadstar.testkit.Target;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a warehouse of a {@link RandomModel} holds.
 *
 * @param rows by table, sorted, with each surrogate key replaced by the row that it stands for
 * @param members the natural key behind each surrogate key, such as {@code dim_customer 3}
 */
record StarContents(Map<String, List<String>> rows, Map<String, String> members) {
    /** Takes each dimension before the tables that point at it. */
    static StarContents of(Target target, List<Table> tables) throws SQLException {
        StarContents contents = new StarContents(new TreeMap<>(), new TreeMap<>());
        Map<String, String> described = new HashMap<>();
        try (Connection connection = target.warehouse().connect(Warehouse.Access.READ)) {
            for (Table table : tables) {
                contents.add(table, read(connection, table.name()), described);
            }
        }
        return contents;
    }

    private void add(Table table, List<Map<String, String>> stored, Map<String, String> described) {
        List<String> lines = new ArrayList<>();
        for (Map<String, String> row : stored) {
            for (Table.ForeignKey role : table.references()) {
                String key = role.table() + " " + row.get(role.column());
                assertThat(described).as("the members of %s", table.name()).containsKey(key);
                row.put(role.column(), Maps.get(described, key));
            }
            if (table.kind() == Table.Kind.DIMENSION) {
                String key = table.name() + " " + row.remove(table.primaryKey().get(0));
                assertThat(members.put(
                                key, String.valueOf(row.get(table.naturalKey().get(0)))))
                        .as("another row with %s", key)
                        .isNull();
                described.put(key, table.name().equals("dim_date") ? String.valueOf(row.get("date")) : row.toString());
            }
            // An inferred member outlives the row that it was minted for, so it counts only through the facts.
            if (!List.of("true", "1").contains(row.getOrDefault("is_inferred", ""))) {
                lines.add(row.toString());
            }
        }
        rows.put(table.name(), lines.stream().sorted().toList());
    }

    /** Leaves out the bookkeeping columns. */
    private static List<Map<String, String>> read(Connection connection, String table) throws SQLException {
        List<Map<String, String>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("select * from " + table)) {
            while (result.next()) {
                Map<String, String> cells = new TreeMap<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    String name = result.getMetaData().getColumnLabel(column);
                    if (!name.startsWith("_")) {
                        cells.put(name, String.valueOf(result.getObject(column)));
                    }
                }
                rows.add(cells);
            }
        }
        return rows;
    }
}
