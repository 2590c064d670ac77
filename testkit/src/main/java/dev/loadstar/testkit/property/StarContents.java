package dev.loadstar.testkit.property;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.Loadstar;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.query.QueryResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the star of {@link RandomFeeds} holds.
 *
 * @param rows by table, sorted, with each surrogate key replaced by the row that it stands for
 * @param members the natural key behind each surrogate key, such as {@code customer_key=3}
 */
record StarContents(Map<String, List<String>> rows, Map<String, String> members) {
    private static final List<String> DIMENSIONS = List.of("customer", "product");
    private static final Map<String, String> DIMENSION_OF_ROLE =
            new TreeMap<>(Map.of("customer", "customer", "maker", "customer", "product", "product", "gift", "product"));
    private static final List<String> FACTS = List.of("sale", "visit", "traffic", "order");

    static StarContents of(Loadstar loadstar) {
        Map<String, List<String>> rows = new TreeMap<>();
        Map<String, String> members = new TreeMap<>();
        Map<String, String> described = new HashMap<>();
        for (String dimension : DIMENSIONS) {
            List<String> lines = new ArrayList<>();
            for (Map<String, String> row : read(loadstar, "dim_" + dimension)) {
                String key = dimension + "_key=" + row.remove(dimension + "_key");
                assertThat(members.put(key, String.valueOf(row.get("id"))))
                        .as("another row with %s", key)
                        .isNull();
                described.put(key, row.toString());
                // An inferred member outlives the row that it was minted for, so it counts only through the facts.
                if (!List.of("true", "1").contains(row.getOrDefault("is_inferred", ""))) {
                    lines.add(row.toString());
                }
            }
            rows.put("dim_" + dimension, lines.stream().sorted().toList());
        }
        for (String fact : FACTS) {
            List<String> lines = new ArrayList<>();
            for (Map<String, String> row : read(loadstar, "fact_" + fact)) {
                for (String role : Lists.filter(DIMENSION_OF_ROLE.keySet(), name -> row.containsKey(name + "_key"))) {
                    String key = DIMENSION_OF_ROLE.get(role) + "_key=" + row.remove(role + "_key");
                    assertThat(described).as("the members of fact_%s", fact).containsKey(key);
                    row.put(role, String.valueOf(described.get(key)));
                }
                lines.add(row.toString());
            }
            rows.put("fact_" + fact, lines.stream().sorted().toList());
        }
        return new StarContents(rows, members);
    }

    /** Leaves out the bookkeeping columns. */
    private static List<Map<String, String>> read(Loadstar loadstar, String table) {
        QueryResult result = loadstar.sql("select * from " + table);
        List<Map<String, String>> rows = new ArrayList<>();
        for (int row = 0; row < result.rows().size(); row++) {
            Map<String, String> cells = new LinkedHashMap<>();
            for (int column = 0; column < result.columns().size(); column++) {
                String name = result.columns().get(column);
                if (!name.startsWith("_")) {
                    cells.put(name, String.valueOf(result.rows().get(row).get(column)));
                }
            }
            rows.add(cells);
        }
        return rows;
    }
}
