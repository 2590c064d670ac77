package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;

/** The rows of one {@code select}, as its clauses are applied to them in turn. Its methods take expressions as they were typed. */
final class BlockRows {
    private final Context context;
    private final Clocks clocks;
    private Rel rows;
    private Set<Reference> columns;

    /** By the values that the rows are grouped by, their columns. */
    private Map<Expression, Reference> keys = Map.of();

    private List<Reference> ties = List.of();

    BlockRows(Context context, Rel rows) {
        this.context = context;
        this.rows = rows;
        clocks = context.clocks();
        columns = Rels.columns(rows);
    }

    Rel rows() {
        return rows;
    }

    boolean has(Reference column) {
        return columns.contains(column);
    }

    void breakTiesBy(List<Reference> inputs) {
        ties = inputs;
    }

    /** Rows that are the same in the input can differ in a value that has a window. Such a one gets a column, and breaks ties next. */
    Expression telling(String hint, Expression value) {
        if (context.reads(value).stream()
                .noneMatch(column -> context.pending().get(column) instanceof Pending.OfWindow)) {
            return value;
        }
        Reference column = column(hint, value);
        ties = Lists.concat(ties, List.of(column));
        return column;
    }

    /** Keeps the rows that meet conditions, which may not use the results of subqueries before those are added. */
    void filter(List<Expression> conditions) {
        List<Expression> ready = ready(conditions);
        rows = Rel.filter(rows, Lists.flatMap(ready, clocks::conditions));
    }

    /** Keeps the rows that have a partner among some others, or those that have none. */
    void test(Rel.Join.Kind kind, Rel partners) {
        rows = new Rel.Join(kind, rows, partners, List.of());
    }

    /** A column that has a value. */
    Reference column(String hint, Expression value) {
        Expression ready = ready(value);
        if (ready instanceof Reference column && has(column)) {
            return column;
        }
        Reference column = context.parts().column(hint, value.type());
        compute(clocks.define(column, clocks.follow(ready)));
        return column;
    }

    private void compute(Map<Reference, Expression> values) {
        columns.addAll(values.keySet());
        rows = rows instanceof Rel.Compute last
                        && Collections.disjoint(last.values().keySet(), Rels.used(values.values()))
                ? new Rel.Compute(last.input(), Maps.concat(last.values(), values))
                : Rel.compute(rows, values);
    }

    /** Makes a row of each group. A column that is grouped by stays the same column, so that a subquery can still use it. */
    void group(List<Expression> by, Map<Aggregate, Reference> aggregated) {
        ready(Lists.concat(by, List.copyOf(aggregated.keySet())));
        Map<Expression, Reference> named = new LinkedHashMap<>();
        Map<Reference, Expression> values = new LinkedHashMap<>();
        Map<Reference, Aggregate> aggregates = new LinkedHashMap<>();
        for (Expression key : new LinkedHashSet<>(by)) {
            Reference column = key instanceof Reference plain && has(plain)
                    ? plain
                    : context.parts().column("key", key.type());
            Expression value = clocks.follow(key);
            named.put(key, column);
            values.put(column, value);
            clocks.pass(value).ifPresent(pass -> values.put(context.parts().column("pass", Type.INTEGER), pass));
            clocks.instants()
                    .kept(value)
                    .ifPresent(
                            kept -> aggregates.put(clocks.keep(column), Aggregate.extreme(Aggregate.Kind.MAX, kept)));
        }
        Map<Reference, Expression> after = new LinkedHashMap<>();
        aggregated.forEach((aggregate, column) -> split(column, aggregate, aggregates::put, after));
        rows = new Rel.Group(rows, values, aggregates);
        columns = Rels.columns(rows);
        compute(after);
        keys = named;
        ties = List.copyOf(named.values());
    }

    /** Following a clock change can make several aggregates of one, and a value that is computed {@code after} them. */
    private void split(
            Reference column,
            Aggregate written,
            BiConsumer<Reference, Aggregate> plain,
            Map<Reference, Expression> after) {
        Map<Aggregate, Reference> made = new HashMap<>();
        clocks.define(column, clocks.follow(written)).forEach((target, value) -> {
            if (value instanceof Aggregate whole) {
                plain.accept(target, whole);
            } else {
                after.put(
                        target,
                        Expressions.replace(
                                value,
                                part -> part instanceof Aggregate inner
                                        ? Optional.of(made.computeIfAbsent(
                                                inner, any -> context.parts().column("part", inner.type())))
                                        : Optional.empty()));
            }
        });
        made.forEach((aggregate, part) -> plain.accept(part, aggregate));
    }

    /** An order that leaves no tie that matters. */
    Order order(List<SortKey> written) {
        List<Expression> values = ready(Lists.map(written, SortKey::value));
        return new Order(
                clocks.inOrder(Lists.generate(values.size(), i -> written.get(i).of(values.get(i)))),
                clocks.ties(ties));
    }

    void limit(Order order, OptionalLong count, long skipped) {
        if (skipped > 0) {
            Reference place = context.parts().column("place", Type.INTEGER);
            WindowCall number = WindowCall.of(WindowCall.Function.ROW_NUMBER, Over.ordered(List.of(), order.keys()));
            Expression kept = Snippet.compile("place > " + skipped, Map.of("place", place));
            rows = new Rel.Filter(new Rel.Window(rows, Map.of(place, number), order.ties()), List.of(kept));
        }
        if (count.isPresent()) {
            rows = new Rel.Limit(rows, order, count.getAsLong());
        }
    }

    Expression ready(Expression value) {
        return ready(List.of(value)).get(0);
    }

    /** The same values over the rows as they now are, which gain what is pending in them. */
    List<Expression> ready(List<Expression> values) {
        List<Expression> ready = Lists.map(values, this::overGroups);
        Map<Reference, Pending> wanted =
                Maps.of(Lists.filter(Rels.used(ready), this::isPending), column -> Maps.get(context.pending(), column));
        if (wanted.isEmpty()) {
            return ready;
        }
        ready(Lists.flatMap(wanted.values(), Pending::operands));
        wanted.keySet().removeIf(this::has);
        addSubqueries(wanted);
        addWindows(wanted);
        wanted.forEach((column, meaning) -> {
            if (meaning instanceof Pending.Later later) {
                compute(clocks.define(column, clocks.follow(ready(later.of().apply(overGroups(later.operand()))))));
            }
        });
        return ready;
    }

    private boolean isPending(Reference column) {
        return context.pending().containsKey(column) && !has(column);
    }

    private Expression overGroups(Expression value) {
        return keys.isEmpty()
                ? value
                : Expressions.replace(
                        value,
                        part -> part instanceof Literal ? Optional.of(part) : Optional.ofNullable(keys.get(part)));
    }

    private void addSubqueries(Map<Reference, Pending> wanted) {
        List<Rel.Group> groups = new ArrayList<>();
        wanted.forEach((column, meaning) -> {
            if (meaning instanceof Pending.Subquery subquery && !has(column)) {
                Rel.Group group = subquery.of().apply(Lists.map(subquery.operands(), this::overGroups));
                columns.addAll(group.aggregates().keySet());
                groups.add(group);
            }
        });
        if (!groups.isEmpty()) {
            rows = new Rel.Apply(rows, groups);
        }
    }

    private void addWindows(Map<Reference, Pending> wanted) {
        Map<Reference, WindowCall> calls = new LinkedHashMap<>();
        Map<Reference, Expression> after = new LinkedHashMap<>();
        wanted.forEach((column, meaning) -> {
            if (meaning instanceof Pending.OfWindow window) {
                addCalls(column, window.call().map(this::overGroups), calls, after);
            }
        });
        if (!calls.isEmpty()) {
            rows = new Rel.Window(rows, calls, clocks.ties(ties));
            columns.addAll(calls.keySet());
            compute(after);
        }
    }

    private void addCalls(
            Reference column, WindowCall written, Map<Reference, WindowCall> calls, Map<Reference, Expression> after) {
        Over over = new Over(
                clocks.partition(written.over().partition()),
                clocks.inOrder(written.over().order()),
                written.over().frame());
        if (written.function() == WindowCall.Function.AGGREGATE) {
            split(
                    column,
                    (Aggregate) written.arguments().get(0),
                    (part, aggregate) -> calls.put(part, WindowCall.of(aggregate, over)),
                    after);
            return;
        }
        WindowCall call = written.map(clocks::follow).with(over);
        calls.put(column, call);
        if (call.function().picksValue()) {
            Expression value = call.arguments().get(0);
            // It must be NULL just where the value is, so that the same rows are skipped. No offset is as low as this.
            Expression none = Logic.number(-Offsets.REPEAT);
            clocks.instants().kept(value).ifPresent(kept -> {
                List<Expression> arguments = new ArrayList<>(call.arguments());
                arguments.set(
                        0,
                        Snippet.compile(
                                "case when t is not null then coalesce(kept, none) end",
                                Map.of("t", value, "kept", kept, "none", none)));
                Reference picked = context.parts().column("offset", Type.INTEGER);
                calls.put(picked, new WindowCall(call.function(), arguments, call.skipsNulls(), over));
                after.put(clocks.keep(column), new Call(Operator.NULLIF, List.of(picked, none), Type.INTEGER));
            });
        }
    }
}
