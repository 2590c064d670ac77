package dev.loadstar.internal.query.write;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.query.JoinKey;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rel.Join.Kind;
import dev.loadstar.internal.sql.Construct;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.spi.backend.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Writes one join. */
record JoinWriter(Dialect dialect, Nesting nesting) {
    /** One engine joins 61 tables at most, after it has merged the queries in a FROM. */
    private static final int MOST_TABLES = 61;

    /** Takes the columns that are needed of both sides, those of the join's conditions included. */
    Block write(Rel.Join join, Block leftSide, Block rightSide, Set<Reference> needed) {
        Set<Reference> ofRight = rightSide.values().keySet();
        List<JoinKey> keys = new ArrayList<>();
        List<Expression> others = new ArrayList<>();
        for (Expression condition : join.on()) {
            Optional<JoinKey> key = JoinKey.of(condition, ofRight);
            key.map(JoinKey::inOneType).ifPresent(keys::add);
            if (key.filter(JoinKey::isExact).isEmpty()) {
                others.add(condition);
            }
        }
        boolean crowded = leftSide.tables() + rightSide.tables() > MOST_TABLES;
        Block left = crowded
                ? nesting.fence(leftSide, needed)
                : join.kind() == Kind.FULL ? nesting.nest(leftSide, needed) : leftSide;
        List<Sql> on = new ArrayList<>();
        Block right;
        if (dialect.constructs().contains(Construct.JOIN_PLANNING) || join.kind() == Kind.LOOKUP) {
            right = crowded ? nesting.fence(rightSide, needed) : nesting.nest(rightSide, needed);
            keys.forEach(key -> on.add(
                    equal(key, dialect.render(left.resolve(key.left())), dialect.render(right.resolve(key.right())))));
        } else {
            Map<Reference, JoinKey> columns = new LinkedHashMap<>();
            keys.forEach(key -> columns.put(
                    new Reference("_join", "_key" + columns.size(), key.right().type()), key));
            right = withKeys(rightSide, columns, needed);
            columns.forEach((column, key) ->
                    on.add(equal(key, operand(left, key.left()), dialect.render(right.resolve(column)))));
        }
        Map<Reference, Expression> both = Maps.concat(left.values(), right.values());
        UnaryOperator<Expression> resolve =
                condition -> Expressions.replaceColumns(condition, column -> Maps.get(both, column));
        List<Expression> tested = Lists.map(others, resolve);
        on.addAll(conditions(Lists.map(keys, key -> resolve.apply(key.condition())), tested));
        if (join.kind().onlyTests()) {
            Sql exists = Sql.of(
                    join.kind() == Kind.SEMI ? "exists ({})" : "not exists ({})",
                    right.where(on, Optional.empty()).select(List.of()));
            return left.where(List.of(exists), Optional.empty());
        }
        return new Block(
                Sql.of("{}\n{}", left.from(), clause(join.kind(), right.from(), on)),
                left.where(),
                both,
                left.tables() + right.tables(),
                left.guards().filter(any -> join.kind() == Kind.LOOKUP),
                true);
    }

    /** An engine that hashes no join makes an index for the columns of a finished query, and so reads it once. */
    private Block withKeys(Block right, Map<Reference, JoinKey> keys, Set<Reference> needed) {
        Map<Reference, Sql> values = nesting.carried(right, needed);
        keys.forEach((column, key) ->
                values.put(column, dialect.workColumn(operand(right, key.right()), column.type())));
        return nesting.fenced(right.select(Nesting.listed(values)), values.keySet());
    }

    private Sql operand(Block side, Expression value) {
        return dialect.inListOperand(dialect.render(side.resolve(value)), value.type());
    }

    private Sql equal(JoinKey key, Sql left, Sql right) {
        return key.matchesNull() ? dialect.sameOrBothNull(left, right) : Sql.of("{} = {}", left, right);
    }

    /** Resolved conditions as SQL. Those that can fail are tested in order, and only after the others and the guards. */
    List<Sql> conditions(List<Expression> guards, List<Expression> conditions) {
        List<Expression> failing = Lists.filter(conditions, Expressions::canFailWithin);
        List<Expression> safe = Lists.filter(conditions, condition -> !Expressions.canFailWithin(condition));
        List<Sql> written = new ArrayList<>(Lists.map(safe, dialect::render));
        if (!failing.isEmpty()) {
            written.add(dialect.unsplitFilter(dialect.render(Logic.all(Lists.concat(guards, safe, failing)))));
        }
        return written;
    }

    private Sql clause(Kind kind, Sql right, List<Sql> on) {
        if (kind == Kind.INNER && on.isEmpty() && dialect.constructs().contains(Construct.JOIN_PLANNING)) {
            return Sql.of("cross join {}", right);
        }
        return Sql.of("{join} {right} on {on}")
                .with(
                        "join",
                        kind == Kind.INNER
                                ? dialect.fill(Template.ORDERED_JOIN)
                                : Sql.raw(kind == Kind.FULL ? "full join" : "left join"))
                .with("right", right)
                .with("on", on.isEmpty() ? Sql.raw("1 = 1") : Block.all(on));
    }
}
