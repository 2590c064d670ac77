package dev.loadstar.tools.catalog;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.query.Lineage.TableColumn;
import dev.loadstar.tools.lineage.Lineages;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The lines from column to column, from the sources to the saved queries. */
public final class ColumnFlow {
    /** Stands before the name of a saved query that has no mart, where a table's name would. */
    public static final String QUERY = "query:";

    /** A column of a table or of a saved query. */
    public record Point(String table, String column) {
        /** Its name in an address, which holds no space. */
        public String id() {
            return table + "/" + URLEncoder.encode(column, StandardCharsets.UTF_8);
        }

        public String label() {
            return labelOf(table) + "." + column;
        }

        public String address() {
            return addressOf(table.startsWith(QUERY) ? table : id());
        }
    }

    private final Map<Point, List<Point>> inputs = new LinkedHashMap<>();
    private final Map<Point, List<Point>> outputs = new LinkedHashMap<>();
    private final Map<Point, List<String>> readers = new HashMap<>();

    ColumnFlow(Model model, Lineages lineages) {
        TableNames.in(model).keySet().forEach(table -> add(table, table, lineages));
        for (SavedQuery query : Lists.filter(model.queries(), query -> !query.materialize())) {
            add(QUERY + query.name().text(), TableNames.mart(query.name().text()), lineages);
        }
    }

    private void add(String shown, String table, Lineages lineages) {
        Maps.filterKeys(lineages.of(table), column -> !column.startsWith("_")).forEach((column, lineage) -> {
            Point made = new Point(shown, column);
            inputs.put(made, visible(lineage.columns()));
            inputs(made)
                    .forEach(input -> outputs.computeIfAbsent(input, any -> new ArrayList<>())
                            .add(made));
        });
        visible(lineages.readBy(table)).stream()
                .filter(read ->
                        outputs(read).stream().noneMatch(made -> made.table().equals(shown)))
                .forEach(read ->
                        readers.computeIfAbsent(read, any -> new ArrayList<>()).add(shown));
    }

    private static List<Point> visible(Set<TableColumn> columns) {
        return columns.stream()
                .filter(read -> !read.column().startsWith("_") && !TableNames.isControl(read.table()))
                .map(read -> new Point(read.table(), read.column()))
                .toList();
    }

    /** The page of a table, or the card of a saved query. */
    public static String addressOf(String table) {
        return (table.startsWith(QUERY) ? "#dashboard/" : "#tables/") + labelOf(table);
    }

    public static String labelOf(String table) {
        return table.startsWith(QUERY) ? table.substring(QUERY.length()) : table;
    }

    /** By table, the columns that have a line. */
    public Map<String, List<Point>> linked() {
        return Stream.concat(inputs.keySet().stream(), outputs.keySet().stream())
                .distinct()
                .filter(this::isLinked)
                .collect(Collectors.groupingBy(Point::table, LinkedHashMap::new, Collectors.toList()));
    }

    public boolean isLinked(Point column) {
        return !inputs(column).isEmpty() || !outputs(column).isEmpty();
    }

    /** The columns that one is made from directly. */
    public List<Point> inputs(Point column) {
        return inputs.getOrDefault(column, List.of());
    }

    private List<Point> outputs(Point column) {
        return outputs.getOrDefault(column, List.of());
    }

    /** Where its lines begin. */
    public List<Point> origins(Point column) {
        return Lists.filter(
                reach(column, this::inputs), before -> inputs(before).isEmpty());
    }

    /** The columns between those and it, in the direction of the rows. */
    public List<Point> through(Point column) {
        List<Point> between = new ArrayList<>(Lists.filter(
                reach(column, this::inputs), before -> !inputs(before).isEmpty()));
        Collections.reverse(between);
        return between;
    }

    /** The columns that are made from it, the nearest first. */
    public List<Point> feeds(Point column) {
        return reach(column, this::outputs);
    }

    /** The tables and queries that only join, filter, group or order by it. */
    public List<String> readers(Point column) {
        return readers.getOrDefault(column, List.of());
    }

    private static List<Point> reach(Point start, Function<Point, List<Point>> next) {
        List<Point> reached = Lists.reach(List.of(start), next);
        return reached.subList(1, reached.size());
    }
}
