package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.model.FactModel;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.sql.Table;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The one place that makes a table's name from its name in the model, and back. */
public final class TableNames {
    /** What the names of the control tables, and of a build's work tables, begin with. */
    private static final String OWN = "loadstar_";

    /** The control table that lists the staged batches. */
    public static final String BATCHES = OWN + "batches";

    private static final String FLAT = "_flat";

    private TableNames() {}

    public static String of(Table.Kind kind, String name) {
        return switch (kind) {
                    case STAGING -> "stg_";
                    case DIMENSION -> "dim_";
                    case FACT -> "fact_";
                    case BRIDGE -> "bridge_";
                    case MART -> "mart_";
                }
                + name;
    }

    public static String staging(String source) {
        return of(Table.Kind.STAGING, source);
    }

    public static String dimension(String name) {
        return of(Table.Kind.DIMENSION, name);
    }

    public static String fact(String name) {
        return of(Table.Kind.FACT, name);
    }

    public static String of(FactModel table) {
        return of(table.kind(), table.name().text());
    }

    /** The bridge from the members of a dimension that has a {@code parent} to their ancestors. */
    public static String ancestors(Table dimension) {
        return of(Table.Kind.BRIDGE, ancestors(inModel(dimension)));
    }

    /** The same by names in the model. */
    public static String ancestors(String dimension) {
        return dimension + "_" + Hierarchy.ANCESTOR;
    }

    public static String mart(String query) {
        return of(Table.Kind.MART, query);
    }

    /** For a fact, by its name in the model. */
    public static String flatView(String fact) {
        return fact + FLAT;
    }

    /** A table's name in the model. */
    public static String inModel(Table table) {
        return inModel(table.kind(), table.name());
    }

    public static String inModel(Table.Kind kind, String table) {
        return table.substring(of(kind, "").length());
    }

    /** The tables that a model asks for, with their kinds, whether or not it has mistakes. */
    public static Map<String, Table.Kind> in(Model model) {
        Map<String, Table.Kind> tables = new LinkedHashMap<>();
        for (Table.Kind kind : Table.Kind.values()) {
            Stream<String> names = switch (kind) {
                case STAGING -> model.sourceNames().stream();
                case DIMENSION ->
                    model.dimensions().stream()
                            .map(dimension -> dimension.name().text());
                case FACT -> model.facts().stream().map(fact -> fact.name().text());
                case BRIDGE ->
                    Stream.concat(
                            model.bridges().stream().map(bridge -> bridge.name().text()),
                            model.dimensions().stream()
                                    .filter(dimension -> dimension.parent().isPresent())
                                    .map(dimension -> ancestors(dimension.name().text())));
                case MART ->
                    model.queries().stream()
                            .filter(SavedQuery::materialize)
                            .map(query -> query.name().text());
            };
            names.forEach(name -> tables.put(of(kind, name), kind));
        }
        return tables;
    }

    /** The kind that a name in a user's own SQL stands for. For loadstar's tables, ask the {@link Table}. */
    public static Optional<Table.Kind> kindSuggestedBy(String name) {
        return Stream.of(Table.Kind.values())
                .filter(kind -> name.startsWith(of(kind, "")))
                .findFirst();
    }

    /** The table that keeps the rows which have left a staging table, until its readers have caught up. */
    public static String removedRows(String staging) {
        return OWN + "gone_" + shortened(staging);
    }

    /** What the names begin with of the tables that index computed values of a staging table. */
    public static String valueIndexes(String staging) {
        return OWN + "by_" + shortened(staging) + "_";
    }

    private static String shortened(String table) {
        return Fingerprint.of(table).substring(0, 16);
    }

    public static boolean isControl(String name) {
        return name.startsWith(OWN);
    }

    /** Whether some model could make loadstar create a table or a view of this name. */
    public static boolean mayBeOurs(String name) {
        return isControl(name) || name.endsWith(FLAT) || kindSuggestedBy(name).isPresent();
    }
}
