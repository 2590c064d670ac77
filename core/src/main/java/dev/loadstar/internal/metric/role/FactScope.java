package dev.loadstar.internal.metric.role;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The columns that one fact reaches: its own, and along its roles those of its dimensions. A column's relation is the
 * path of roles that leads to it. A dimension whose members are counted stands in the place of a fact.
 */
public record FactScope(Table fact, Roles roles, Set<String> metrics) implements Scope {
    /** The relation of the fact's own columns. No role can have this name. */
    public static final String OWN = "_fact";

    public String name() {
        return TableNames.inModel(fact);
    }

    @Override
    public ZoneId timezone() {
        return roles.model().timezone();
    }

    @Override
    public Reference resolve(Name name) {
        List<RoleStep> steps =
                follow(onward(name.qualifier().map(FactScope::parts).orElse(List.of())), name);
        Table table = steps.isEmpty() ? fact : steps.get(steps.size() - 1).table();
        List<Column> matches = Roles.matching(visible(table), Column::name, name.name());
        if (matches.size() != 1) {
            throw unreached(name);
        }
        return new Reference(
                steps.isEmpty() ? OWN : steps.get(steps.size() - 1).path(),
                matches.get(0).name(),
                matches.get(0).type());
    }

    /** A path without the part that names this table itself. A dimension is also named by the roles that lead to it. */
    private List<String> onward(List<String> path) {
        if (path.isEmpty()) {
            return path;
        }
        boolean isRole = !roles.named(fact, path.get(0)).isEmpty();
        if (fact.kind() != Table.Kind.DIMENSION) {
            return path.equals(List.of(name())) && !isRole ? List.of() : path;
        }
        for (int i = 0; i < path.size(); i++) {
            if ((i == 0 && path.get(0).equalsIgnoreCase(name())) || (!isRole && roles.isNameOf(fact, path.get(i)))) {
                return path.subList(i + 1, path.size());
            }
        }
        return path;
    }

    @Override
    public boolean hasOffsets(Reference timestamp) {
        return isOfStar(timestamp) && tableOf(timestamp).columns().contains(Offsets.columnOf(timestamp.column()));
    }

    /** Whether a column is stored, and is not one that a query makes. */
    public static boolean isOfStar(Reference column) {
        return column.relation().equals(OWN) || !column.relation().startsWith("_");
    }

    /** A resolved column, as a question would name it. */
    public static String shown(Reference column) {
        return column.relation().equals(OWN) ? column.column() : column.relation() + "." + column.column();
    }

    /** A column by its dotted name. */
    public Reference column(Word word) {
        String text = word.text().strip();
        int dot = text.lastIndexOf('.');
        Optional<String> qualifier = dot < 0 ? Optional.empty() : Optional.of(text.substring(0, dot));
        return MetricMistake.in(word, () -> resolve(new Name(qualifier, text.substring(dot + 1), false, 0)));
    }

    /** The joins that lead to a resolved column. */
    public List<RoleStep> stepsTo(Reference column) {
        return column.relation().startsWith("_")
                ? List.of()
                : follow(parts(column.relation()), Name.of(column.relation()));
    }

    /** The joins that some values need, each after those that it follows. */
    public List<RoleStep> stepsTo(Collection<? extends Expression> values) {
        return Rels.used(values).stream()
                .flatMap(column -> stepsTo(column).stream())
                .distinct()
                .toList();
    }

    /** Whether one of the fact's rows can have several of a value, as it lies beyond a bridge. */
    public boolean crosses(Expression value) {
        return stepsTo(List.of(value)).stream().anyMatch(step -> step.crossing().isPresent());
    }

    /** Whether one row of a role's table has one value of each of these. */
    public boolean determines(RoleStep role, Collection<Reference> columns) {
        return columns.stream().allMatch(role::leadsTo)
                && stepsTo(columns).stream()
                        .noneMatch(step -> step.crossing().isPresent()
                                && step.path().length() > role.path().length());
    }

    /** The table that holds a resolved column. */
    public Table tableOf(Reference column) {
        return stepsTo(column).stream().map(RoleStep::table).reduce(fact, (outer, inner) -> inner);
    }

    /** The dimension that a column belongs to or is the key of; empty for a fact's plain column. */
    public Optional<String> dimensionOf(Reference column) {
        Table table = tableOf(column);
        return table.references().stream()
                .filter(key -> key.column().equals(column.column()))
                .map(Table.ForeignKey::table)
                .findFirst()
                .or(() -> Optional.of(table.name()).filter(any -> table.kind() == Table.Kind.DIMENSION));
    }

    /** One of the fact's own roles. */
    public RoleStep role(Word name) {
        if (roles.named(fact, name.text()).isEmpty()) {
            throw MetricMistake.unknown("role", name, Lists.map(fact.references(), Roles::roleOf));
        }
        return path(name);
    }

    /** The fact's own roles that lead to a calendar. */
    public List<RoleStep> calendars() {
        return fact.references().stream()
                .filter(key -> roles.tables().containsKey(key.table())
                        && roles.dayOf(key.table()).isPresent())
                .map(key -> path(Word.asked(Roles.roleOf(key))))
                .toList();
    }

    /** The day of a role that leads to a calendar. */
    public Optional<Reference> dayOf(RoleStep role) {
        return roles.dayOf(role.table().name())
                .filter(any -> !crosses(role.surrogate()))
                .map(role::column);
    }

    /** Whether a name means the dimension that stands in the place of the fact. */
    public boolean isItself(Word name) {
        return fact.kind() == Table.Kind.DIMENSION
                && onward(parts(name.text().strip())).isEmpty();
    }

    /** A role of the fact, or of one of its dimensions: {@code order.customer}. */
    public RoleStep path(Word name) {
        List<String> path = isItself(name) || fact.kind() != Table.Kind.DIMENSION
                ? parts(name.text().strip())
                : onward(parts(name.text().strip()));
        Table table = fact;
        for (String role : path) {
            List<Roles.Way> ways = roles.named(table, role);
            table = ways.isEmpty() ? null : roles.tables().get(ways.get(0).key().table());
            if (table == null) {
                throw unknownPath(name);
            }
        }
        return MetricMistake.in(name, () -> follow(path, Name.of(name.text())).get(path.size() - 1));
    }

    private MetricMistake unknownPath(Word name) {
        List<String> paths = new Reachable(roles, fact).paths();
        return paths.stream()
                .filter(path -> path.endsWith("." + name.text()))
                .findFirst()
                .map(path -> new MetricMistake(
                        name, "unknown role " + Values.show(name.text()) + ". Did you mean " + Values.show(path) + "?"))
                .orElseGet(() -> MetricMistake.unknown("role", name, paths));
    }

    /** A column, or else the columns that tell the members of the role of that name apart. */
    public List<Reference> columnOrMember(Word name) {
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
    public Optional<Expression> unlessUnknown(Reference column) {
        if (!isOfStar(column)) {
            return Optional.empty();
        }
        Table table = tableOf(column);
        List<RoleStep> steps = stepsTo(column);
        if (roles.from(table).stream()
                .anyMatch(way -> way.crossing().isEmpty() && way.key().column().equals(column.column()))) {
            return Optional.of(RoleStep.isKnown(column));
        }
        boolean filledIn = table.primaryKey().contains(column.column())
                || (column.type().equals(Type.TEXT) && !table.naturalKey().contains(column.column()));
        return steps.isEmpty() || !filledIn
                ? Optional.empty()
                : Optional.of(steps.get(steps.size() - 1).isKnown());
    }

    /** The names of the columns that it reaches. If {@code shared} with other facts, they come first under their dimensions' names too. */
    public List<String> spellings(boolean shared) {
        List<String> columns = new Reachable(roles, fact).columns();
        if (fact.kind() == Table.Kind.DIMENSION) {
            return Lists.map(columns, column -> name() + "." + column);
        }
        Stream<String> byDimension = fact.references().stream()
                .filter(key -> shared)
                .flatMap(key -> columns.stream()
                        .filter(column -> column.startsWith(Roles.roleOf(key) + "."))
                        .map(column -> Roles.dimensionOf(key)
                                + column.substring(Roles.roleOf(key).length())));
        return Stream.concat(byDimension, columns.stream()).toList();
    }

    private List<RoleStep> follow(List<String> path, Name name) {
        List<RoleStep> steps = new ArrayList<>();
        Table table = fact;
        String from = OWN;
        for (String role : path) {
            List<Roles.Way> ways = roles.named(table, role);
            Table before = table;
            if (ways.size() > 1) {
                throw new ExpressionMistake(
                        name.offset(),
                        table.name() + " has " + ways.size()
                                + (ways.get(0).crossing().isPresent() ? " bridges to " : " roles of the dimension ")
                                + Values.show(role) + ". Name one of them: "
                                + String.join(", ", Lists.map(ways, way -> roles.nameOf(before, way))) + ".");
            }
            table = ways.isEmpty() ? null : roles.tables().get(ways.get(0).key().table());
            if (table == null) {
                throw unreached(name);
            }
            Roles.Way way = ways.get(0);
            String to = (steps.isEmpty() ? "" : from + ".") + roles.nameOf(before, way);
            steps.add(new RoleStep(from, to, way.key(), table, way.crossing()));
            from = to;
        }
        return steps;
    }

    private ExpressionMistake unreached(Name name) {
        return new ExpressionMistake(
                name.offset(),
                fact.name() + " does not reach a column " + Values.show(name.dotted()) + ". "
                        + new Reachable(roles, fact).advice(name.dotted(), metrics));
    }

    private static List<String> parts(String path) {
        return List.of(path.split("\\.", -1));
    }

    static List<Column> visible(Table table) {
        return Lists.filter(table.columns(), column -> !column.name().startsWith("_"));
    }
}
