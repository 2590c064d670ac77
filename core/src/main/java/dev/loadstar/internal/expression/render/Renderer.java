package dev.loadstar.internal.expression.render;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.expression.Expression.Dated;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/**
 * Walks an expression and writes its SQL. An operator that needs no logic is the {@link Template} of its name. A dialect
 * gives its {@link #templates}, and overrides a method only where a template will not do. It holds no state.
 */
public interface Renderer extends AggregateRenderer, SearchRenderer {
    /** Below every engine's limit on a function's arguments. */
    int MOST_ARGUMENTS = 50;

    /**
     * SQL that can stand as an operand, whose value has exactly the expression's type. An aggregate must be the whole
     * expression: what is computed from it belongs in an outer query.
     */
    default Sql render(Expression expression) {
        return Sql.raw(sql(expression));
    }

    /** An aggregate over the frame of a named window. */
    default Sql render(Aggregate aggregate, String window) {
        return Sql.raw(aggregate(
                aggregate,
                Lists.map(aggregate.arguments(), argument -> render(argument).toString()),
                " over " + window));
    }

    default String sql(Expression expression) {
        if (expression instanceof Reference reference) {
            return Sql.column(reference.relation(), reference.column()).toString();
        }
        if (expression instanceof Literal literal) {
            return literal(literal.value(), literal.type());
        }
        if (expression instanceof Aggregate aggregate) {
            return aggregate(aggregate, Lists.map(aggregate.arguments(), this::sql), "");
        }
        List<String> arguments = arguments(expression);
        List<Type> types = Lists.map(Expressions.children(expression), Expression::type);
        if (expression instanceof Cast cast) {
            return share(arguments, types, shared -> convert(cast, shared.get(0)));
        }
        if (expression instanceof Dated dated) {
            return share(arguments, types, shared -> dated(dated, shared));
        }
        Call call = (Call) expression;
        // An argument that some rows never reach must stay where it is, and so must a long list.
        return call.operator().isVariadic()
                ? call(call, arguments)
                : share(arguments, types, shared -> call(call, shared));
    }

    private List<String> arguments(Expression parent) {
        boolean hidden = Expressions.canFail(parent) && !varies(parent);
        List<String> arguments = new ArrayList<>();
        for (Expression child : Expressions.children(parent)) {
            arguments.add(hidden ? fill(Template.OPAQUE, sql(child)) : sql(child));
        }
        return arguments;
    }

    /** Whether a planner is sure not to reduce this to a constant. */
    private static boolean varies(Expression expression) {
        List<Expression> children = Expressions.children(expression);
        if (expression instanceof Call call) {
            if (call.operator() == Operator.AND || call.operator() == Operator.OR) {
                return children.stream().allMatch(Renderer::varies);
            }
            if (call.operator() == Operator.CASE || call.operator() == Operator.COALESCE) {
                return varies(children.get(0));
            }
        }
        return expression instanceof Reference
                || (children.stream().noneMatch(child -> child instanceof Literal literal && literal.value() == null)
                        && children.stream().anyMatch(Renderer::varies));
    }

    private String call(Call call, List<String> arguments) {
        String first = arguments.get(0);
        String last = arguments.get(arguments.size() - 1);
        Type type = call.type();
        return switch (call.operator()) {
            case ADD -> arithmetic(call, "+", first, last);
            case SUBTRACT -> arithmetic(call, "-", first, last);
            case MULTIPLY -> arithmetic(call, "*", first, last);
            case DIVIDE -> divide(call, first, last);
            case QUOTIENT -> divideWhole(call, first, last);
            case REMAINDER -> remainder(call, first, last);
            case NEGATE -> negate(first, type);
            case ABS -> abs(first, type);
            case ROUND ->
                round(
                        first,
                        RendererBase.constant(call.arguments().get(1), Long.class)
                                .orElseThrow()
                                .intValue());
            case FLOOR -> whole("floor", first, type);
            case CEIL -> whole("ceil", first, type);
            case POWER -> power(call, first, last);
            case SQRT -> fill("sqrt(case when {0} >= 0 then {0} end)", first);
            case LN -> fill("ln(case when {0} > 0 then {0} end)", first);
            case EXP -> checkedDouble(call, fill("exp({0})", first), List.of("1"));
            case EQUAL -> comparison(call, "=", first, last);
            case NOT_EQUAL -> comparison(call, "<>", first, last);
            case LESS -> comparison(call, "<", first, last);
            case LESS_OR_EQUAL -> comparison(call, "<=", first, last);
            case GREATER -> comparison(call, ">", first, last);
            case GREATER_OR_EQUAL -> comparison(call, ">=", first, last);

            case IN -> in(call, first, String.join(", ", arguments.subList(1, arguments.size())));
            case LIKE -> like(call, first, arguments.get(1));
            case AND -> connect(call, arguments, "({0} and {1})", "case when not {0} then false else {0} and {1} end");
            case OR -> connect(call, arguments, "({0} or {1})", "case when {0} then true else {0} or {1} end");

            case CASE -> choice(arguments);
            case COALESCE -> variadic("coalesce", arguments);

            case LEAST -> extremeOf("least", arguments, type);
            case GREATEST -> extremeOf("greatest", arguments, type);
            case CONCATENATE -> inPairs(arguments, (left, right) -> fill("({0} || {1})", left, right));
            case LOWER -> changeCase(first, false);
            case UPPER -> changeCase(first, true);
            case INITCAP -> capitalize(first);
            case TRIM -> trim(first, last);
            case LTRIM -> trimEnd(first, last, true);
            case RTRIM -> trimEnd(first, last, false);
            case RIGHT -> right(call, first, last);
            case REGEXP_LIKE, REGEXP_EXTRACT, REGEXP_REPLACE -> search(call, first);

            case SUBSTR -> substring(call, arguments);
            case REPLACE -> replace(call, first, arguments.get(1), last);

            case SPLIT_PART -> splitPart(call, first, arguments.get(1), last);
            case LPAD, RPAD -> pad(call, first, arguments.get(1), last);
            case READ_INSTANT ->
                instant(
                        trim(first, "' '"),
                        ZoneId.of(RendererBase.constant(call.arguments().get(1), String.class)
                                .orElseThrow()));
            case INSTANT -> first;
            case FAIL ->
                fail(
                        RendererBase.constant(call.arguments().get(0), String.class)
                                .orElseThrow(),
                        type);
            case INSTANT_KEY -> variadic("coalesce", List.of(last, first));
            case MAKE_DATE -> makeDate(first, arguments.get(1), last);
            case MAKE_TIME -> makeTime(first, arguments.get(1), last);
            default ->
                fill(
                        Template.valueOf(call.operator().name()),
                        Stream.concat(arguments.stream(), Stream.of(typeName(type)))
                                .toArray());
        };
    }

    private String comparison(Call call, String symbol, String left, String right) {
        return compare(
                symbol,
                left,
                call.arguments().get(0).type(),
                right,
                call.arguments().get(1).type());
    }

    default String in(Call call, String value, String list) {
        return fill("({0} in ({1}))", value, list);
    }

    /** {@code least} or {@code greatest}, by name. */
    default String extremeOf(String function, List<String> values, Type type) {
        return variadic(function, values);
    }

    /** Folds values of one type by a template of two, which may repeat them. */
    default String inPairs(List<String> values, Type type, String template) {
        return inPairs(
                values, (left, right) -> share(List.of(left, right), type, pair -> fill(template, pair.toArray())));
    }

    /** Engines order the sides of AND and OR as they please, so where one can fail, a CASE fixes the order. */
    private String connect(Call call, List<String> conditions, String plain, String ordered) {
        return Expressions.canFailWithin(call)
                ? inPairs(
                        conditions,
                        (left, right) ->
                                share(List.of(left), Type.BOOLEAN, shared -> fill(ordered, shared.get(0), right)))
                : inPairs(conditions, (left, right) -> fill(plain, left, right));
    }

    /** A CASE of conditions and their results in turn, then the result where none holds. */
    default String choice(List<String> arguments) {
        StringBuilder sql = new StringBuilder("case");
        int last = arguments.size() - 1;
        for (int i = 0; i < last; i += 2) {
            sql.append(fill(" when {0} then {1}", arguments.get(i), arguments.get(i + 1)));
        }
        return sql.append(" else ").append(arguments.get(last)).append(" end").toString();
    }

    private String variadic(String function, List<String> arguments) {
        if (arguments.size() <= MOST_ARGUMENTS) {
            return fill("{0}({1})", function, String.join(", ", arguments));
        }
        int half = arguments.size() / 2;
        return fill(
                "{0}({1}, {2})",
                function,
                variadic(function, arguments.subList(0, half)),
                variadic(function, arguments.subList(half, arguments.size())));
    }

    /** Folds by an associative operation as a balanced tree, since engines limit an expression's depth. */
    default String inPairs(List<String> items, BinaryOperator<String> operation) {
        if (items.size() == 1) {
            return items.get(0);
        }
        int half = items.size() / 2;
        return operation.apply(
                inPairs(items.subList(0, half), operation), inPairs(items.subList(half, items.size()), operation));
    }
}
