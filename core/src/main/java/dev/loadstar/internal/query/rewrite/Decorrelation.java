package dev.loadstar.internal.query.rewrite;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.query.JoinKey;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rel.Join.Kind;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.internal.sql.Construct;
import dev.loadstar.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Turns subqueries into joins, so that no engine runs one again for each row. A subquery is worked out once for all the
 * distinct values that the outer rows give it, its <i>domain</i>, and each row then looks its own up.
 */
record Decorrelation(Parts parts, Set<Construct> constructs) {
    /** Takes a tree that uses no outer row. It works from the top down, so each part is such a tree when its turn comes. */
    Rel of(Rel rel) {
        if (rel instanceof Rel.Apply apply) {
            boolean correlated = apply.subqueries().stream()
                    .anyMatch(group -> !Rels.outer(group).isEmpty());
            Rel input = correlated ? parts.share(of(apply.input())) : of(apply.input());
            Rel rows = input;
            for (Rel.Group subquery : apply.subqueries()) {
                rows = joined(rows, input, subquery);
            }
            return rows;
        }
        if (rel instanceof Rel.Join join && join.kind().onlyTests()) {
            return tested(join);
        }
        if (rel instanceof Rel.Join join
                && join.kind() == Kind.FULL
                && !(constructs.contains(Construct.FULL_JOIN) && hasKey(join.on(), join.right()))) {
            return of(asUnion(
                    new Rel.Join(Kind.FULL, parts.share(of(join.left())), parts.share(of(join.right())), join.on())));
        }
        return Rels.mapInputs(rel, this::of);
    }

    private static boolean hasKey(List<Expression> on, Rel right) {
        Set<Reference> columns = Rels.columns(right);
        return on.stream()
                .flatMap(condition -> JoinKey.of(condition, columns).stream())
                .anyMatch(key -> key.isExact() && !key.matchesNull());
    }

    /** A full join is a left one, and then the right rows that have no partner. */
    private static Rel asUnion(Rel.Join full) {
        Set<Reference> left = Rels.columns(full.left());
        List<Reference> columns = List.copyOf(Rels.columns(full));
        return new Rel.Union(
                columns,
                List.of(
                        new Rel.Union.Branch(
                                new Rel.Join(Kind.LEFT, full.left(), full.right(), full.on()), List.copyOf(columns)),
                        new Rel.Union.Branch(
                                new Rel.Join(Kind.ANTI, full.right(), full.left(), full.on()),
                                Lists.map(
                                        columns,
                                        column -> left.contains(column) ? new Literal(null, column.type()) : column))));
    }

    /** A test for a partner is the engine's own, or else a join to the distinct keys, or else a count of the partners. */
    private Rel tested(Rel.Join join) {
        Rel partners = Rel.filter(join.right(), join.on());
        Correlated right = Correlated.of(partners, Rels.outer(partners));
        Reference count = parts.column("partners", Type.INTEGER);
        if (Rels.outer(right.rows()).isEmpty() && hasKey(right.conditions(), right.rows())) {
            Set<Reference> columns = Rels.columns(right.rows());
            List<JoinKey> keys = right.conditions().stream()
                    .flatMap(condition -> JoinKey.of(condition, columns).stream())
                    .toList();
            boolean onlyKeys = keys.size() == right.conditions().size();
            if (constructs.contains(onlyKeys ? Construct.SEMI_JOIN : Construct.FILTERED_SEMI_JOIN)) {
                return new Rel.Join(join.kind(), of(join.left()), of(right.rows()), right.conditions());
            }
            if (onlyKeys) {
                Map<Reference, JoinKey> named =
                        Maps.by(keys, key -> parts.column("key", key.right().type()));
                Rel distinct = new Rel.Group(
                        of(right.rows()), Maps.mapValues(named, JoinKey::right), Map.of(count, Aggregate.ROWS));
                List<Expression> on = Lists.map(
                        named.entrySet(),
                        key -> new JoinKey(
                                        key.getValue().left(),
                                        key.getKey(),
                                        key.getValue().matchesNull())
                                .condition());
                return join.kind() == Kind.SEMI
                        ? new Rel.Join(Kind.INNER, of(join.left()), distinct, on)
                        : new Rel.Filter(
                                new Rel.Join(Kind.LEFT, of(join.left()), distinct, on), List.of(Logic.isNull(count)));
            }
        }
        Rel counted =
                new Rel.Apply(join.left(), List.of(new Rel.Group(partners, Map.of(), Map.of(count, Aggregate.ROWS))));
        return new Rel.Filter(
                of(counted),
                List.of(Snippet.compile(join.kind() == Kind.SEMI ? "n > 0" : "n = 0", Map.of("n", count))));
    }

    /** Rows, each with the one row that a group without keys has for it. The domain is taken from {@code source}. */
    private Rel joined(Rel rows, Rel source, Rel.Group subquery) {
        Set<Reference> outer = Rels.outer(subquery);
        if (outer.isEmpty()) {
            return new Rel.Join(Kind.INNER, rows, of(subquery), List.of());
        }
        Correlated correlated = Correlated.of(subquery.input(), outer);
        Map<Reference, Reference> inner = Maps.of(outer, parts::like);
        Rel.Group own = (Rel.Group) Rels.substitute(subquery, inner);
        List<Expression> on = Lists.map(
                outer,
                column -> new JoinKey(column, Maps.get(inner, column), !correlated.rejectsNull(column)).condition());
        Rel input = of(forEach(own.input(), domain(source, inner)));
        return GroupJoin.of(
                rows, new Rel.Group(input, Maps.of(inner.values(), column -> column), own.aggregates()), on, parts);
    }

    /** The distinct values of some columns, in the columns that they are mapped to. */
    private static Rel.Group domain(Rel source, Map<Reference, Reference> columns) {
        return new Rel.Group(
                source, Maps.by(columns.keySet(), column -> Maps.get(columns, (Reference) column)), Map.of());
    }

    /** The rows that a tree has for each row of a domain, whose columns it uses as outer ones, and then has as its own. */
    private Rel forEach(Rel rel, Rel.Group domain) {
        List<Reference> values = List.copyOf(domain.keys().keySet());
        if (!uses(rel, domain)) {
            return new Rel.Join(Kind.INNER, domain, rel, List.of());
        }
        if (rel instanceof Rel.Join join) {
            return forEach(join, domain);
        }
        if (rel instanceof Rel.Apply apply) {
            return new Rel.Apply(forEach(apply.input(), domain), apply.subqueries());
        }
        if (rel instanceof Rel.Group group) {
            return group.keys().isEmpty()
                    ? new Rel.Apply(domain, List.of(group))
                    : new Rel.Group(
                            forEach(group.input(), domain),
                            Maps.concat(group.keys(), Maps.of(values, column -> column)),
                            group.aggregates());
        }
        if (rel instanceof Rel.Union union) {
            return new Rel.Union(
                    Lists.concat(union.columns(), values),
                    Lists.map(
                            union.branches(),
                            branch -> new Rel.Union.Branch(
                                    forEach(branch.rows(), domain), Lists.concat(branch.values(), values))));
        }
        if (rel instanceof Rel.Window window) {
            UnaryOperator<WindowCall> apart = call -> call.with(new Over(
                    Lists.concat(values, call.over().partition()),
                    call.over().order(),
                    call.over().frame()));
            return new Rel.Window(
                    forEach(window.input(), domain), Maps.mapValues(window.calls(), apart), window.ties());
        }
        if (rel instanceof Rel.Limit limit) {
            Reference place = parts.column("place", Type.INTEGER);
            WindowCall number = WindowCall.of(
                    WindowCall.Function.ROW_NUMBER,
                    Over.ordered(List.copyOf(values), limit.order().keys()));
            return new Rel.Filter(
                    new Rel.Window(
                            forEach(limit.input(), domain),
                            Map.of(place, number),
                            limit.order().ties()),
                    List.of(Snippet.compile("place <= " + limit.count(), Map.of("place", place))));
        }
        return Rels.mapInputs(rel, input -> forEach(input, domain));
    }

    private Rel forEach(Rel.Join join, Rel.Group domain) {
        if (join.kind() == Kind.FULL) {
            return forEach(asUnion(join), domain);
        }
        if (join.kind().onlyTests() || !uses(join.right(), domain)) {
            return new Rel.Join(join.kind(), forEach(join.left(), domain), join.right(), join.on());
        }
        if (join.kind() == Kind.INNER && !uses(join.left(), domain)) {
            return new Rel.Join(Kind.INNER, join.left(), forEach(join.right(), domain), join.on());
        }
        Map<Reference, Reference> second = Maps.of(domain.keys().keySet(), parts::like);
        return new Rel.Join(
                join.kind(),
                forEach(join.left(), domain),
                forEach(Rels.substitute(join.right(), second), domain(domain, second)),
                Lists.concat(
                        join.on(), Lists.map(second.entrySet(), pair -> Logic.same(pair.getKey(), pair.getValue()))));
    }

    private static boolean uses(Rel rel, Rel.Group domain) {
        return !Collections.disjoint(Rels.outer(rel), domain.keys().keySet());
    }
}
