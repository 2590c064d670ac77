package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The columns that one fact reaches: its own, and along its roles those of its dimensions. A column's relation is the
 * path of roles that leads to it, each step of which is many-to-one.
 */
record FactScope(Table fact, Map<String, Table> tables, ZoneId timezone, Set<String> metrics) implements Scope {
    /** The relation of the fact's own columns. No role can have this name. */
    static final String OWN = "_fact";

    private static final String KEY = "_key";

    /** Paths multiply in a snowflake, so a list of them stops here; longer ones can still be named. */
    private static final int MOST_LISTED = 2000;

    String name() {
        return TableNames.inModel(fact);
    }

    @Override
    public Reference resolve(Name name) {
        List<String> roles =
                name.qualifier().map(path -> List.of(path.split("\\.", -1))).orElse(List.of());
        boolean own = roles.equals(List.of(name())) && keysTo(fact, name()).isEmpty();
        List<RoleStep> steps = own ? List.of() : follow(roles, name);
        Table table = steps.isEmpty() ? fact : steps.get(steps.size() - 1).table();
        List<Column> matches = matching(visible(table), Column::name, name.name());
        if (matches.size() != 1) {
            throw unreached(name);
        }
        return new Reference(
                steps.isEmpty() ? OWN : steps.get(steps.size() - 1).path(),
                matches.get(0).name(),
                matches.get(0).type());
    }

    @Override
    public boolean hasOffsets(Reference timestamp) {
        return tableOf(timestamp).columns().contains(Offsets.columnOf(timestamp.column()));
    }

    /** A column as {@code by} names it. */
    Reference column(Word word) {
        String text = word.text().strip();
        int dot = text.lastIndexOf('.');
        Optional<String> qualifier = dot < 0 ? Optional.empty() : Optional.of(text.substring(0, dot));
        return MetricMistake.in(word, () -> resolve(new Name(qualifier, text.substring(dot + 1), false, 0)));
    }

    /** The joins that lead to a resolved column's relation. */
    List<RoleStep> stepsTo(String relation) {
        return relation.equals(OWN) ? List.of() : follow(List.of(relation.split("\\.", -1)), Name.of(relation));
    }

    /** The table that holds a resolved column. */
    Table tableOf(Reference column) {
        return stepsTo(column.relation()).stream().map(RoleStep::table).reduce(fact, (outer, inner) -> inner);
    }

    /** The dimension that a column belongs to or is the key of; empty for a fact's plain column. */
    Optional<String> dimensionOf(Reference column) {
        Table table = tableOf(column);
        return table.references().stream()
                .filter(key -> key.column().equals(column.column()))
                .map(Table.ForeignKey::table)
                .findFirst()
                .or(() -> Optional.of(table.name()).filter(any -> table.kind() == Table.Kind.DIMENSION));
    }

    /** One of the fact's own roles. */
    RoleStep role(Word name) {
        if (keysTo(fact, name.text()).isEmpty()) {
            throw MetricMistake.unknown("role", name, Lists.map(fact.references(), FactScope::roleOf));
        }
        return MetricMistake.in(
                name, () -> follow(List.of(name.text()), Name.of(name.text())).get(0));
    }

    /** A role of the fact, or of one of its dimensions: {@code order.customer}. */
    RoleStep path(Word name) {
        List<String> roles = List.of(name.text().strip().split("\\.", -1));
        Name written = Name.of(name.text());
        Table table = fact;
        for (String role : roles) {
            List<Table.ForeignKey> keys = keysTo(table, role);
            table = keys.isEmpty() ? null : tables.get(keys.get(0).table());
            if (table == null) {
                throw unknownPath(name);
            }
        }
        return MetricMistake.in(name, () -> follow(roles, written).get(roles.size() - 1));
    }

    private MetricMistake unknownPath(Word name) {
        List<String> paths = paths();
        return paths.stream()
                .filter(path -> path.endsWith("." + name.text()))
                .findFirst()
                .map(path -> new MetricMistake(
                        name, "unknown role " + Values.show(name.text()) + ". Did you mean " + Values.show(path) + "?"))
                .orElseGet(() -> MetricMistake.unknown("role", name, paths));
    }

    private List<String> paths() {
        return columns().stream()
                .filter(column -> column.contains("."))
                .map(column -> column.substring(0, column.lastIndexOf('.')))
                .distinct()
                .toList();
    }

    /** A column, or else the columns that tell the members of the role of that name apart. */
    List<Reference> columnOrMember(Word name) {
        try {
            return List.of(column(name));
        } catch (MetricMistake noColumn) {
            try {
                return path(name).member();
            } catch (MetricMistake noRole) {
                throw noColumn;
            }
        }
    }

    /** For a column in which the unknown member has a placeholder: the condition that the row's member is a real one. */
    Optional<Expression> unlessUnknown(Reference column) {
        Table table = tableOf(column);
        List<RoleStep> steps = stepsTo(column.relation());
        if (table.references().stream().anyMatch(key -> key.column().equals(column.column()))) {
            return Optional.of(RoleStep.isKnown(column));
        }
        boolean filledIn = table.primaryKey().contains(column.column())
                || (column.type().equals(Type.TEXT) && !table.naturalKey().contains(column.column()));
        return steps.isEmpty() || !filledIn
                ? Optional.empty()
                : Optional.of(steps.get(steps.size() - 1).isKnown());
    }

    /** The names of the columns that it reaches, but for the surrogate keys, nearest first. */
    List<String> columns() {
        List<String> names = new ArrayList<>();
        Deque<Map.Entry<String, Table>> waiting = new ArrayDeque<>(List.of(Map.entry("", fact)));
        while (!waiting.isEmpty() && names.size() < MOST_LISTED) {
            Map.Entry<String, Table> next = waiting.remove();
            Table table = next.getValue();
            Set<String> keys =
                    table.references().stream().map(Table.ForeignKey::column).collect(Collectors.toSet());
            visible(table).stream()
                    .map(Column::name)
                    .filter(column -> !keys.contains(column)
                            && !(table.kind() == Table.Kind.DIMENSION
                                    && table.primaryKey().contains(column)))
                    .forEach(column -> names.add(next.getKey() + column));
            for (Table.ForeignKey key : table.references()) {
                Optional.ofNullable(tables.get(key.table()))
                        .ifPresent(target -> waiting.add(Map.entry(next.getKey() + roleOf(key) + ".", target)));
            }
        }
        return names;
    }

    /** The names of its columns. If {@code shared} with other facts, they come first under their dimensions' names too. */
    List<String> spellings(boolean shared) {
        Stream<String> byDimension = fact.references().stream()
                .filter(key -> shared)
                .flatMap(key -> columns().stream()
                        .filter(column -> column.startsWith(roleOf(key) + "."))
                        .map(column -> dimensionName(key)
                                + column.substring(roleOf(key).length())));
        return Stream.concat(byDimension, columns().stream()).toList();
    }

    private List<RoleStep> follow(List<String> roles, Name name) {
        List<RoleStep> steps = new ArrayList<>();
        Table table = fact;
        String from = OWN;
        for (String role : roles) {
            List<Table.ForeignKey> keys = keysTo(table, role);
            if (keys.size() > 1) {
                throw new ExpressionMistake(
                        name.offset(),
                        table.name() + " has " + keys.size() + " roles of the dimension " + Values.show(role)
                                + ". Name one of them: "
                                + keys.stream().map(FactScope::roleOf).collect(Collectors.joining(", ")) + ".");
            }
            Table target = keys.isEmpty() ? null : tables.get(keys.get(0).table());
            if (target == null) {
                throw unreached(name);
            }
            String path = (steps.isEmpty() ? "" : from + ".") + roleOf(keys.get(0));
            steps.add(new RoleStep(from, path, keys.get(0), target));
            from = path;
            table = target;
        }
        return steps;
    }

    /** The role of a name, or else the roles of the dimension of that name. */
    private static List<Table.ForeignKey> keysTo(Table table, String name) {
        List<Table.ForeignKey> roles = matching(table.references(), FactScope::roleOf, name);
        return roles.isEmpty() ? matching(table.references(), FactScope::dimensionName, name) : roles;
    }

    private static <T> List<T> matching(List<T> items, Function<T, String> nameOf, String name) {
        List<T> exact = Lists.filter(items, item -> nameOf.apply(item).equals(name));
        return exact.isEmpty() ? Lists.filter(items, item -> nameOf.apply(item).equalsIgnoreCase(name)) : exact;
    }

    private ExpressionMistake unreached(Name name) {
        String written = name.dotted();
        List<String> all = columns();
        List<String> further = all.stream()
                .filter(column -> column.endsWith("." + written))
                .limit(4)
                .map(Values::show)
                .toList();
        List<String> ofRole = Lists.filter(all, column -> column.startsWith(written + "."));
        String advice;
        if (!further.isEmpty()) {
            advice = "Did you mean " + String.join(" or ", further) + "?";
        } else if (!ofRole.isEmpty()) {
            advice = "It is a role; name one of its columns. " + Names.suggest("", ofRole);
        } else if (metrics.contains(written)) {
            advice = "It is a metric, which can be used in `metrics`, `having` and `order`.";
        } else {
            advice = Names.suggest(written, all);
        }
        return new ExpressionMistake(
                name.offset(), fact.name() + " does not reach a column " + Values.show(written) + ". " + advice);
    }

    private static List<Column> visible(Table table) {
        return Lists.filter(table.columns(), column -> !column.name().startsWith("_"));
    }

    private static String roleOf(Table.ForeignKey key) {
        return key.column().substring(0, key.column().length() - KEY.length());
    }

    private static String dimensionName(Table.ForeignKey key) {
        return TableNames.inModel(Table.Kind.DIMENSION, key.table());
    }
}
