package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.RoleStep;
import dev.loadstar.internal.model.DimensionModel;
import dev.loadstar.internal.model.FactModel;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Joins a fact, or one of its roles, to the tables further on. */
public final class Joins {
    private Joins() {}

    public static Rel scan(Table table, String relation) {
        return new Rel.Scan(
                table.name(),
                relation,
                Lists.map(table.columns(), column -> new Reference(relation, column.name(), column.type())));
    }

    /** A fact's rows with what some values need. Of a dimension, its current members. */
    static Rel ofFact(FactScope fact, Collection<? extends Expression> values) {
        Table table = fact.fact();
        Rel rows = scan(table, FactScope.OWN);
        return along(
                table.kind() == Table.Kind.DIMENSION ? present(fact, rows, table, FactScope.OWN) : rows,
                fact.stepsTo(values),
                Optional.empty());
    }

    /** The rows of a role's table, with what some values need that it leads to. */
    static Rel ofRole(FactScope fact, RoleStep role, Collection<? extends Expression> values) {
        List<RoleStep> further =
                Lists.filter(fact.stepsTo(values), step -> step.path().startsWith(role.path() + "."));
        return along(scan(role.table(), role.path()), further, Optional.empty());
    }

    /** One row for each member that a dimension has now, but the unknown one. */
    private static Rel current(Rel rows, Table dimension, String relation) {
        List<Expression> conditions = new ArrayList<>(List.of(
                RoleStep.isKnown(new Reference(relation, dimension.primaryKey().get(0), Type.INTEGER))));
        if (!dimension.uniqueKey().equals(dimension.naturalKey())) {
            conditions.add(new Reference(relation, Table.IS_CURRENT.name(), Type.BOOLEAN));
        }
        return new Rel.Filter(rows, conditions);
    }

    /** The same without those that are marked as deleted. */
    static Rel present(FactScope fact, Rel rows, Table dimension, String relation) {
        boolean marks = dimension.columns().contains(Tracking.IS_DELETED)
                && fact.roles()
                        .written(dimension.name())
                        .filter(written ->
                                written.members() instanceof DimensionModel.Sourced sourced && sourced.marksDeletes())
                        .isPresent();
        return Rel.filter(
                current(rows, dimension, relation),
                marks
                        ? List.of(Logic.not(new Reference(relation, Tracking.IS_DELETED.name(), Type.BOOLEAN)))
                        : List.of());
    }

    static Rel inner(Rel left, Rel right, List<Expression> on) {
        return new Rel.Join(Rel.Join.Kind.INNER, left, right, on);
    }

    /** Some columns as the keys of a group. */
    static Map<Reference, Expression> keys(Collection<Reference> columns) {
        return Maps.of(columns, column -> column);
    }

    /** Each column with the value at its place in a list. */
    static Map<Reference, Expression> zip(List<Reference> columns, List<Expression> values) {
        return Maps.of(columns, column -> values.get(columns.indexOf(column)));
    }

    /**
     * Every key has its member, so an outer join gives the same rows, and keeps the first table the one that is scanned.
     *
     * @param weighed the step whose {@link #share} is wanted
     */
    static Rel along(Rel start, List<RoleStep> steps, Optional<RoleStep> weighed) {
        Rel rows = start;
        for (RoleStep step : steps) {
            Expression key = step.pointer();
            if (step.crossing().isPresent()) {
                rows = toBridge(rows, step, weighed.equals(Optional.of(step)));
                key = Snippet.compile(
                        "coalesce(far, " + Table.UNKNOWN_KEY + ")",
                        Map.of("far", inBridge(step, step.key().column())));
            }
            rows = new Rel.Join(
                    Rel.Join.Kind.LOOKUP,
                    rows,
                    scan(step.table(), step.path()),
                    List.of(Logic.equal(key, step.surrogate())));
        }
        return rows;
    }

    /** The columns that a crossing needs of the table before it, its key first. */
    static List<Reference> before(RoleStep step) {
        RoleStep.Crossing crossing = step.crossing().orElseThrow();
        Table near = crossing.near();
        return Lists.map(
                Lists.concat(near.primaryKey(), crossing.hasOnlyCurrent() ? near.naturalKey() : List.of()),
                name -> new Reference(step.from(), name, near.column(name).type()));
    }

    /** The pairs that are parked on the unknown member are no partners of the facts that are parked there. */
    private static Rel toBridge(Rel start, RoleStep step, boolean weighed) {
        RoleStep.Crossing crossing = step.crossing().orElseThrow();
        Rel rows = start;
        List<Reference> own = before(step);
        Reference key = own.get(0);
        if (crossing.hasOnlyCurrent()) {
            String relation = "_current." + step.path();
            UnaryOperator<Reference> now = column -> new Reference(relation, column.column(), column.type());
            List<Expression> same = Lists.map(own.subList(1, own.size()), part -> Logic.equal(part, now.apply(part)));
            rows = new Rel.Join(
                    Rel.Join.Kind.LEFT,
                    rows,
                    current(scan(crossing.near(), relation), crossing.near(), relation),
                    same);
            key = now.apply(key);
        }
        Reference near = inBridge(step, crossing.column());
        Rel pairs = new Rel.Filter(scan(crossing.bridge(), near.relation()), List.of(RoleStep.isKnown(near)));
        return new Rel.Join(
                Rel.Join.Kind.LEFT, rows, weighed ? withShares(pairs, step) : pairs, List.of(Logic.equal(key, near)));
    }

    static Reference inBridge(RoleStep step, String column) {
        return new Reference(
                "_bridge." + step.path(),
                column,
                step.crossing().orElseThrow().bridge().column(column).type());
    }

    /** A pair's part of the weights of the member before it. */
    static Reference share(RoleStep step) {
        return new Reference("_share." + step.path(), "_share", Type.DOUBLE);
    }

    /** The stored weights are scaled for the bridge's first role only. */
    private static Rel withShares(Rel pairs, RoleStep step) {
        RoleStep.Crossing crossing = step.crossing().orElseThrow();
        if (crossing.bridge().references().get(0).column().equals(crossing.column())) {
            return new Rel.Compute(pairs, Map.of(share(step), inBridge(step, FactModel.WEIGHT)));
        }
        Reference given = inBridge(step, FactModel.GIVEN_WEIGHT);
        Over ofMember = Over.all(List.of(inBridge(step, crossing.column())));
        Aggregate sum = (Aggregate) Snippet.compile("sum(w)", Map.of("w", given));
        Reference total = new Reference(share(step).relation(), "_total", sum.type());
        Reference count = new Reference(share(step).relation(), "_pairs", Type.INTEGER);
        Map<Reference, WindowCall> calls = Maps.concat(
                Map.of(total, WindowCall.of(sum, ofMember)), Map.of(count, WindowCall.of(Aggregate.ROWS, ofMember)));
        return new Rel.Compute(
                new Rel.Window(pairs, calls, List.of()), Map.of(share(step), Fact.share(given, total, count)));
    }
}
