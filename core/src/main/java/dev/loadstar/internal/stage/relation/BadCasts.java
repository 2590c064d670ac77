package dev.loadstar.internal.stage.relation;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.resolve.TableRows;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.write.SqlWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks for the usual cause of a transform's failure: values that a cast cannot convert, with their files and rows. */
record BadCasts(Session session, Select select) {
    private static final int MOST_CASTS = 20;
    private static final int MOST_SHOWN = 3;

    /** Lines to add to the failure's message; empty if no such value is found. Rolls the transaction back. */
    String explanation() {
        return select.nodes()
                .filter(node ->
                        Rels.inputs(node).size() == 1 && Rels.outer(node).isEmpty())
                .flatMap(node -> Rels.expressions(node).stream()
                        .flatMap(expression -> Reached.castsIn(expression).stream())
                        .map(cast -> Map.entry(Rels.inputs(node).get(0), cast)))
                .limit(MOST_CASTS)
                .flatMap(suspect -> examples(suspect.getKey(), suspect.getValue()).stream())
                .findFirst()
                .orElse("");
    }

    private Optional<String> examples(Rel input, Reached reached) {
        Expression.Cast cast = reached.cast();
        Expression unconverted =
                Logic.isNull(new Expression.Cast(cast.operand(), cast.type(), Expression.Cast.Mode.TRY));
        Rel bad = new Rel.Filter(
                input, Lists.concat(reached.when(), List.of(Logic.not(Logic.isNull(cast.operand())), unconverted)));
        List<Expression> place = Expressions.references(cast.operand()).stream()
                .limit(1)
                .flatMap(column -> Stream.<Expression>of(
                        TableRows.beside(column, Input.FILE), TableRows.beside(column, Input.ROW)))
                .filter(Rels.columns(input)::contains)
                .toList();
        List<Expression> shown = Lists.concat(place, List.of(cast.operand()));
        Order order = new Order(Lists.map(shown, SortKey::ascending), List.of());
        Select first = new Select(
                select.shared(),
                new Rel.Limit(bad, order, MOST_SHOWN),
                Maps.by(shown, value -> "v" + shown.indexOf(value)),
                order);
        try {
            session.rollback();
            List<String> found = Lists.map(
                    session.query(
                            SqlWriter.write(first, session.backend().dialect()), Lists.map(shown, Expression::type)),
                    row -> Values.show(row.values().get(place.size()))
                            + (place.size() == 2 ? " in " + row.text(0) + ", row " + row.number(1) : ""));
            return Optional.of("\nA cast to " + cast.type() + " meets " + String.join("; ", found)
                            + ".\nMend the data, or write try_cast, which gives NULL there.")
                    .filter(any -> !found.isEmpty());
        } catch (StatementFailure alsoFails) {
            return Optional.empty();
        }
    }

    /** A cast that can fail, and the conditions under which a row reaches it. */
    private record Reached(Expression.Cast cast, List<Expression> when) {
        static List<Reached> castsIn(Expression expression) {
            List<Reached> found = new ArrayList<>();
            collect(expression, List.of(), found);
            return found;
        }

        private static void collect(Expression expression, List<Expression> when, List<Reached> found) {
            List<Expression> parts = Expressions.children(expression);
            List<Expression> passed = new ArrayList<>(when);
            for (int i = 0; i < parts.size() && found.size() < MOST_CASTS; i++) {
                boolean isResult = Logic.isCase(expression) && i % 2 == 1;
                collect(
                        parts.get(i),
                        isResult ? Lists.concat(passed, List.of(parts.get(i - 1))) : List.copyOf(passed),
                        found);
                if (isResult) {
                    passed.add(Snippet.compile("c is not true", Map.of("c", parts.get(i - 1))));
                } else if (expression instanceof Call call && call.operator() == Operator.COALESCE) {
                    passed.add(Logic.isNull(parts.get(i)));
                }
            }
            if (expression instanceof Expression.Cast cast
                    && cast.mode() == Expression.Cast.Mode.STRICT
                    && Expressions.canFail(cast)) {
                found.add(new Reached(cast, when));
            }
        }
    }
}
