package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.rows.Joins;
import dev.loadstar.internal.metric.rows.Measure;
import dev.loadstar.internal.metric.rows.Shift;
import dev.loadstar.internal.model.DimensionModel;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.type.Type;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What a chart must know to tell a group that had no rows from one that the question left out. Columns count from 0. */
public final class Coverage {
    private static final Set<Operator> BOUNDS = EnumSet.of(
            Operator.EQUAL, Operator.LESS, Operator.LESS_OR_EQUAL, Operator.GREATER, Operator.GREATER_OR_EQUAL);

    /** What a column belongs to. A fact's key belongs to its dimension. */
    public enum Home {
        CALENDAR,
        CLOCK,
        OTHER
    }

    /** A column of the star, however the question spells its role. */
    public record Origin(String role, String column, Type type, Home home) {}

    /**
     * One of the conditions that every row meets.
     *
     * @param bound whether it only compares a column with a constant, and so leaves no hole in that column's values
     */
    public record Restriction(List<Origin> columns, boolean bound) {}

    /** A part of the order. A metric that is not shown is column -1. */
    public record Key(int column, boolean descending) {}

    private final ResolvedQuestion resolved;

    private final FactScope fact;

    Coverage(ResolvedQuestion resolved) {
        this.resolved = resolved;
        fact = resolved.firstFact();
    }

    /** The {@code by} columns. */
    public List<Origin> groups() {
        return Lists.generate(
                resolved.groups().size(),
                i -> resolved.groupings.keys.get(i).written(fact.fact().name()) instanceof Reference column
                        ? origin(column)
                        : new Origin(
                                FactScope.OWN,
                                resolved.groupings.names.get(i),
                                resolved.groups().get(i).type(),
                                Home.OTHER));
    }

    public List<Restriction> restrictions() {
        return conditions()
                .map(condition ->
                        new Restriction(Lists.map(Expressions.references(condition), this::origin), isBound(condition)))
                .toList();
    }

    /** The order of the rows, with the {@code by} columns that break its ties. */
    public List<Key> order() {
        List<Key> written =
                Lists.map(resolved.order, key -> new Key(resolved.shown.indexOf(key.value()), key.descending()));
        return Stream.concat(
                        written.stream(),
                        resolved.groups().stream()
                                .map(resolved.shown::indexOf)
                                .filter(column -> written.stream().noneMatch(key -> key.column() == column))
                                .map(column -> new Key(column, false)))
                .toList();
    }

    /** The columns within which {@code top} ranks; empty without it. */
    public Optional<List<Integer>> rankedWithin() {
        return resolved.top.map(top -> Lists.map(top.per(), resolved.shown::indexOf));
    }

    /** Whether a metric is zero over no rows, as sums and counts are. */
    public boolean isAdditive(int column) {
        return isAdditive(resolved.shown.get(column));
    }

    /** Whether a metric is made of one aggregate. A NULL of one that has several may hide the others' values. */
    public boolean isSingle(int column) {
        return Set.copyOf(Expressions.references(resolved.shown.get(column))).size() == 1;
    }

    /** The values of a role's {@code by} columns among its members that pass the conditions on that role alone. */
    public Sql admitted(String role, Dialect dialect) {
        List<Reference> columns =
                groupColumns().filter(column -> column.relation().equals(role)).toList();
        List<Expression> own = conditions()
                .filter(condition -> Expressions.references(condition).stream()
                        .allMatch(column -> column.relation().equals(role)))
                .toList();
        Rel members = Rel.filter(Joins.scan(fact.tableOf(columns.get(0)), role), own);
        Map<String, Expression> shown = Maps.by(columns, column -> ((Reference) column).column());
        return SqlWriter.write(
                Select.of(new Rel.Group(members, Maps.of(columns, column -> column), Map.of()), shown), dialect);
    }

    private Stream<Reference> groupColumns() {
        return resolved.groupings.keys.stream()
                .map(key -> key.written(fact.fact().name()))
                .filter(Reference.class::isInstance)
                .map(Reference.class::cast);
    }

    private Stream<Expression> conditions() {
        return resolved.measured.conditions(fact.fact().name()).stream();
    }

    private static boolean isBound(Expression condition) {
        if (!(condition instanceof Call call)) {
            return false;
        }
        List<Expression> varying = Lists.filter(call.arguments(), side -> !isConstant(side));
        return (BOUNDS.contains(call.operator())
                        || (call.operator() == Operator.IN && call.arguments().size() == 2))
                && varying.size() == 1
                && (varying.get(0) instanceof Reference
                        || (varying.get(0) instanceof Expression.Cast cast
                                && cast.type().hasDate()
                                && cast.operand() instanceof Reference));
    }

    private Origin origin(Reference column) {
        Home home = fact.dimensionOf(column).map(this::homeOf).orElse(Home.OTHER);
        return new Origin(column.relation(), column.column(), column.type(), home);
    }

    private Home homeOf(String table) {
        if (fact.roles().dayOf(table).isPresent()) {
            return Home.CALENDAR;
        }
        return fact.roles()
                        .written(table)
                        .filter(dimension -> dimension.members() instanceof DimensionModel.Ticks)
                        .isPresent()
                ? Home.CLOCK
                : Home.OTHER;
    }

    private boolean isAdditive(Expression value) {
        if (value instanceof Reference column) {
            Measure measure = resolved.metrics.measures().of(column);
            return measure.rows().last().isEmpty()
                    && measure.total().isEmpty()
                    && measure.rows().shift().flatMap(Shift::stretch).isEmpty()
                    && (measure.aggregate().counts() || measure.aggregate().kind() == Aggregate.Kind.SUM);
        }
        if (value instanceof Expression.Cast cast) {
            return isAdditive(cast.operand());
        }
        if (value instanceof Expression.Literal literal) {
            return literal.value() instanceof Number number && number.doubleValue() == 0;
        }
        if (!(value instanceof Call call)) {
            return false;
        }
        List<Expression> parts = call.arguments();
        return switch (call.operator()) {
            case ADD, SUBTRACT, NEGATE, ABS, FLOOR, CEIL, COALESCE ->
                parts.stream().allMatch(this::isAdditive);
            case MULTIPLY ->
                parts.stream().anyMatch(this::isAdditive)
                        && parts.stream().allMatch(part -> isAdditive(part) || isConstant(part));
            case DIVIDE, QUOTIENT, ROUND -> isAdditive(parts.get(0)) && isConstant(parts.get(1));
            default -> false;
        };
    }

    private static boolean isConstant(Expression value) {
        return Expressions.references(value).isEmpty();
    }
}
