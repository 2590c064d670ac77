package dev.loadstar.internal.plan.reach;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Leniency;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.PipelineNode;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.plan.delta.Keys;
import dev.loadstar.internal.plan.delta.Narrowing;
import dev.loadstar.internal.plan.delta.TooWide;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.dimension.RepeatedHour;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.rewrite.Pruning;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * The members for which a role's lookups may now give another answer, each with the span of time in which they may.
 *
 * @param key the columns of their natural keys
 */
record MemberMoves(Lookup role, Rel rows, List<Reference> key, Reference from, Reference to) {
    /** No clock has changed by more. */
    private static final int MOST_HOURS = 25;

    /**
     * Empty if there are none.
     *
     * @param change that of the dimension, if members have shifted or lend other values
     * @param highestSeen its highest key at the table's last load, if the role has orphans that may wait for a new member
     */
    static Optional<MemberMoves> of(
            SqlContext context,
            WorkTables tables,
            Lookup role,
            Optional<TableChange> change,
            Optional<Long> highestSeen) {
        Dimension dimension = role.dimension();
        DimensionSql shared = new DimensionSql(context, dimension);
        boolean versioned = role.at().isPresent();
        Sql beginning = context.timestamp(Tracking.History.BEGINNING);
        Sql end = context.timestamp(Tracking.History.END);
        Function<String, Sql> sql = template -> shared.sql(template)
                .withAny(
                        "d_key",
                        Clauses.aliased(
                                shared.naturalKey("d"),
                                Clauses.keyNames(shared.keyNames().size())))
                .withAny("n_surrogate", shared.surrogate("n"))
                .withAny("always", Sql.of("{} as _from, {} as _to", beginning, end));
        List<Sql> moves = new ArrayList<>();
        change.filter(any -> !any.isEmpty()).ifPresent(rows -> {
            Sql was = rows.removed().get(0);
            Sql is = rows.added().get(0);
            Sql isOther = Sql.of("({} is null or {})", shared.surrogate("n"), context.differ("d", "n", role.lent()));
            moves.add(sql.apply(versioned ? """
              select {d_key},
                     case when {is_other} or n.valid_from > d.valid_from then d.valid_from else n.valid_to end as _from,
                     case when {is_other} or n.valid_to < d.valid_to then d.valid_to else n.valid_from end as _to
              from {was} d left join {is} n on {n_surrogate} = {d_surrogate}
              where {d_surrogate} <> {unknown} and ({is_other} or n.valid_from > d.valid_from or n.valid_to < d.valid_to)""" : """
              select {d_key}, {always} from {was} d left join {is} n on {n_surrogate} = {d_surrogate}
              where {d_surrogate} <> {unknown} and {is_other}""")
                    .with("was", was)
                    .with("is", is)
                    .with("is_other", isOther));
            // A member that comes back has its old key.
            highestSeen.ifPresent(highest ->
                    moves.add(sql.apply("""
              select {d_key}, {always} from {is} d left join {was} n on {n_surrogate} = {d_surrogate}
              where {n_surrogate} is null and {d_surrogate} between 0 and {highest}""").with("was", was).with("is", is).with("highest", highest)));
        });
        highestSeen.ifPresent(highest -> tables.workspace()
                .pieces(dimension.tableName())
                .forEach(piece -> moves.add(sql.apply(
                                "select {d_key}, {always} from {piece} d where {d_surrogate} > {highest} and {is_first}")
                        .with("piece", piece)
                        .with("highest", highest)
                        .with("is_first", versioned ? Sql.of("d.valid_from = {}", beginning) : Clauses.ALWAYS))));
        return moves.isEmpty()
                ? Optional.empty()
                : kept(tables, role, Sql.of("({})", Sql.join("\nunion all\n", moves)));
    }

    private static Optional<MemberMoves> kept(WorkTables tables, Lookup role, Sql moves) {
        Map<String, Reference> columns = Maps.by(
                Lists.map(
                        Lists.concat(
                                Clauses.keyColumns(role.dimension().naturalKey()),
                                List.of(new Column("_from", Type.TIMESTAMP), new Column("_to", Type.TIMESTAMP))),
                        column -> tables.column(column.name(), column.type())),
                Reference::column);
        WorkTables.Kept kept = tables.keep(WorkTables.given(moves, columns), columns);
        List<Reference> key = Lists.map(Clauses.keyNames(role.probes().size()), name -> Maps.get(columns, name));
        return kept.size() == 0
                ? Optional.empty()
                : Optional.of(
                        new MemberMoves(role, kept.rows(), key, Maps.get(columns, "_from"), Maps.get(columns, "_to")));
    }

    /** Adds the rows that look one of them up within its span. */
    void addTo(ReachedRows reached, PipelineTree tree, SqlContext context) {
        WorkTables tables = tree.inputs().tables();
        Map<Reference, Expression> sought = soughtBy(tree.node());
        Keys keys = Keys.of(tables, rows, List.copyOf(sought.keySet())).over(List.copyOf(sought.values()));
        Optional<Expression> moment = role.at()
                .filter(any -> !role.followsGrouping())
                .flatMap(at -> Leniency.of(Instants.detached(at.value())));
        if (moment.isEmpty()) {
            reached.add(keys);
            return;
        }
        boolean isLocal = Instants.attached(role.at().get().value()).isEmpty()
                && !new RepeatedHour(context, role.dimension()).applies();
        List<Expression> on = Lists.concat(
                Lists.map(sought.entrySet(), part -> Logic.equal(part.getValue(), part.getKey())),
                List.of(Snippet.compile(
                        isLocal
                                ? "since <= t and t < until"
                                : "date_diff('hour', t, since) <= margin and date_diff('hour', until, t) <= margin",
                        Map.of("t", moment.get(), "since", from, "until", to, "margin", Logic.number(MOST_HOURS)))));
        UnaryOperator<Rel> withinSpan = found -> new Rel.Join(Rel.Join.Kind.INNER, found, rows, on);
        List<Expression> values = Lists.concat(keys.values(), List.of(moment.get()));
        // A member has ever more rows, and few are in the span. Where a joined row decides that, the others are never
        // sought.
        Optional<Join> deciding = tree.node().pipeline().joins().stream()
                .filter(join -> keys.values().stream().allMatch(Reference.class::isInstance)
                        && Rels.used(values).stream()
                                .allMatch(column -> column.relation().equals(join.relation())))
                .findFirst();
        if (deciding.isEmpty()) {
            reached.add(keys, values, withinSpan);
            return;
        }
        List<Expression> joinKey = PipelineTree.lenient(deciding.get().keyValues());
        Rel partners = Narrowing.now(tree.inputs())
                .rows(Pruning.keeping(tree.side(deciding.get()), Lists.concat(values, joinKey)), keys);
        reached.add(Keys.complete(tables, withinSpan.apply(partners), joinKey)
                .over(PipelineTree.lenient(deciding.get().probes())));
    }

    /** For each part of the key that rows can be found by, its value in a row. */
    private Map<Reference, Expression> soughtBy(PipelineNode node) {
        Map<Reference, Expression> sought = new LinkedHashMap<>();
        boolean picked = false;
        for (int i = 0; i < key.size(); i++) {
            Expression probe = role.followsGrouping()
                    ? node.grouping().orElseThrow().ofRows(role.probes().get(i))
                    : role.probes().get(i);
            List<Aggregate> aggregates = Expressions.aggregates(probe);
            // A value that is picked from one of a group's rows finds that row. Two may come from two rows.
            if (aggregates.isEmpty() || (!picked && aggregates.size() == 1 && picksValue(aggregates.get(0)))) {
                picked |= !aggregates.isEmpty();
                sought.put(
                        key.get(i),
                        PipelineTree.lenient(Expressions.replace(
                                probe,
                                part -> part instanceof Aggregate aggregate
                                        ? aggregate.argument()
                                        : Optional.empty())));
            }
        }
        if (sought.isEmpty()) {
            throw new TooWide();
        }
        return sought;
    }

    private static boolean picksValue(Aggregate aggregate) {
        return aggregate.kind() == Aggregate.Kind.MIN || aggregate.kind() == Aggregate.Kind.MAX;
    }
}
