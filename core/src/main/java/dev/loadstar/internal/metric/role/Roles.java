package dev.loadstar.internal.metric.role;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Hierarchy;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.calendar.CalendarColumns;
import dev.loadstar.internal.model.DimensionModel;
import dev.loadstar.internal.model.Model;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The ways that lead on from each of a star's tables: its roles, its parent, and the bridges that it is one side of. */
public record Roles(Model model, Map<String, Table> tables) {
    private static final String KEY = "_key";

    /** One way, with the names that it goes by, the best first. */
    record Way(List<String> names, Table.ForeignKey key, Optional<RoleStep.Crossing> crossing) {}

    /** Those that the first name to fit any of them fits. A role comes before a bridge. */
    List<Way> named(Table table, String name) {
        List<Way> all = from(table);
        for (int rank = 0; rank < 3; rank++) {
            int place = rank;
            for (boolean crosses : List.of(false, true)) {
                List<Way> found = matching(
                        Lists.filter(
                                all,
                                way -> way.crossing().isPresent() == crosses
                                        && way.names().size() > place),
                        way -> way.names().get(place),
                        name);
                if (!found.isEmpty()) {
                    return found;
                }
            }
        }
        return List.of();
    }

    /** The first of its names that means no other way. */
    String nameOf(Table table, Way way) {
        return way.names().stream()
                .filter(name -> named(table, name).equals(List.of(way)))
                .findFirst()
                .orElse(way.names().get(0));
    }

    List<Way> from(Table table) {
        List<Way> ways = new ArrayList<>(Lists.map(
                table.references(), key -> new Way(List.of(roleOf(key), dimensionOf(key)), key, Optional.empty())));
        if (table.kind() != Table.Kind.DIMENSION) {
            return ways;
        }
        String key = table.primaryKey().get(0);
        Optional.ofNullable(tables.get(TableNames.ancestors(table)))
                .filter(bridge -> bridge.references().isEmpty())
                .ifPresent(bridge -> {
                    ways.add(new Way(
                            List.of(Hierarchy.PARENT),
                            new Table.ForeignKey(Hierarchy.PARENT_KEY.name(), table.name(), key),
                            Optional.empty()));
                    ways.add(new Way(
                            List.of(Hierarchy.ANCESTOR),
                            new Table.ForeignKey(Hierarchy.ANCESTOR_KEY.name(), table.name(), key),
                            Optional.of(new RoleStep.Crossing(bridge, table, key, false))));
                });
        model.bridges().stream()
                .map(TableNames::of)
                .filter(bridge -> tables.containsKey(bridge)
                        && Maps.get(tables, bridge).references().size() == 2)
                .forEach(bridge -> ways.addAll(over(Maps.get(tables, bridge), table)));
        return ways;
    }

    /** Where both sides are one dimension, the bridge's name means the way from its first role to its second. */
    private static List<Way> over(Table bridge, Table near) {
        List<Way> ways = new ArrayList<>();
        for (int side = 0; side < 2; side++) {
            Table.ForeignKey own = bridge.references().get(side);
            Table.ForeignKey far = bridge.references().get(1 - side);
            if (own.table().equals(near.name())) {
                ways.add(new Way(
                        ways.isEmpty()
                                ? List.of(roleOf(far), TableNames.inModel(bridge), dimensionOf(far))
                                : List.of(roleOf(far)),
                        far,
                        Optional.of(new RoleStep.Crossing(bridge, near, own.column(), RoleStep.hasVersions(near)))));
            }
        }
        return ways;
    }

    /** Whether some table calls a dimension by this name. */
    boolean isNameOf(Table dimension, String name) {
        return tables.values().stream()
                .flatMap(table -> table.references().stream())
                .anyMatch(key ->
                        key.table().equals(dimension.name()) && roleOf(key).equalsIgnoreCase(name));
    }

    /** What the model says of a dimension's table. */
    public Optional<DimensionModel> written(String table) {
        return model.dimensions().stream()
                .filter(dimension ->
                        TableNames.dimension(dimension.name().text()).equals(table))
                .findFirst();
    }

    /** The options of a calendar that loadstar generates. */
    public Optional<DimensionModel.Days> generated(String table) {
        return written(table)
                .map(DimensionModel::members)
                .filter(DimensionModel.Days.class::isInstance)
                .map(DimensionModel.Days.class::cast);
    }

    /** If a table is a calendar, the column that has the day. */
    public Optional<String> dayOf(String table) {
        return written(table).flatMap(dimension -> CalendarColumns.dayOf(Maps.get(tables, table), dimension.day()));
    }

    /** A fact's columns that hold what one of its roles is looked up by. */
    public List<String> copiesOf(Table fact, RoleStep role) {
        return model.facts().stream()
                .filter(written -> TableNames.of(written).equals(fact.name()))
                .flatMap(written -> {
                    List<String> by = written.roles().stream()
                            .filter(own -> own.name().text().equals(role.path()))
                            .flatMap(own -> own.by().stream())
                            .map(value -> value.text().strip())
                            .toList();
                    return written.columns().stream()
                            .filter(column -> by.contains(column.name().text())
                                    || column.value()
                                            .filter(value ->
                                                    by.contains(value.text().strip()))
                                            .isPresent())
                            .map(column -> column.name().text());
                })
                .toList();
    }

    /** What puts a column's values in order, if they do not sort by themselves, as an expression over the same relation. */
    public Optional<Expression> orderOf(Table table, Reference column) {
        Map<String, Expression> columns = Maps.by(
                Lists.map(table.columns(), own -> new Reference(column.relation(), own.name(), own.type())),
                own -> ((Reference) own).column());
        return written(table.name()).stream()
                .flatMap(dimension -> dimension.columns().stream())
                .filter(own -> own.name().text().equals(column.column()))
                .flatMap(own -> own.sortBy().stream())
                .findFirst()
                .map(other -> columns.get(other.text()))
                .or(() -> generated(table.name())
                        .flatMap(days -> CalendarColumns.orderOf(column.column(), days))
                        .map(snippet -> Snippet.compile(snippet, columns)));
    }

    static <T> List<T> matching(List<T> items, Function<T, String> nameOf, String name) {
        List<T> exact = Lists.filter(items, item -> nameOf.apply(item).equals(name));
        return exact.isEmpty() ? Lists.filter(items, item -> nameOf.apply(item).equalsIgnoreCase(name)) : exact;
    }

    static String roleOf(Table.ForeignKey key) {
        return key.column().substring(0, key.column().length() - KEY.length());
    }

    static String dimensionOf(Table.ForeignKey key) {
        return TableNames.inModel(Table.Kind.DIMENSION, key.table());
    }
}
