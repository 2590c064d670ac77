package dev.loadstar.internal.graph.fingerprint;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.DatePart;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.expression.Expression.Dated;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/**
 * The stored form of an expression over one row: its nodes from the top down, each as its type, its number of
 * arguments, its kind and what that needs. Warehouses hold it, so a name here never changes its meaning.
 */
public final class ExpressionJson {
    private ExpressionJson() {}

    public static String write(Expression expression) {
        List<List<String>> nodes = new ArrayList<>();
        add(expression, nodes);
        return Json.write(Json.object("nodes", nodes));
    }

    private static void add(Expression node, List<List<String>> nodes) {
        List<Expression> arguments = Expressions.children(node);
        nodes.add(Lists.concat(List.of(node.type().toString(), String.valueOf(arguments.size())), kind(node)));
        arguments.forEach(argument -> add(argument, nodes));
    }

    private static List<String> kind(Expression node) {
        if (node instanceof Reference column) {
            return List.of("column", column.relation(), column.column());
        }
        if (node instanceof Literal literal) {
            Object value = literal.value();
            return value == null ? List.of("null") : List.of("value", Values.format(value));
        }
        if (node instanceof Cast cast) {
            return List.of("cast", StoredNames.of(cast.mode()));
        }
        if (node instanceof Dated dated) {
            return List.of("dated", StoredNames.of(dated.action()), dated.part().name());
        }
        return List.of("call", StoredNames.of(((Call) node).operator()));
    }

    public static Expression read(String json) {
        return next(((List<?>) Objects.requireNonNull(Json.readObject(json).get("nodes"))).iterator());
    }

    private static Expression next(Iterator<?> nodes) {
        List<String> node = Lists.map(((List<?>) nodes.next()), String.class::cast);
        Type type = Type.parse(node.get(0)).orElseThrow();
        List<Expression> arguments = new ArrayList<>();
        for (int left = Integer.parseInt(node.get(1)); left > 0; left--) {
            arguments.add(next(nodes));
        }
        return switch (node.get(2)) {
            case "column" -> new Reference(node.get(3), node.get(4), type);
            case "null" -> new Literal(null, type);
            case "value" -> new Literal(StrictText.parse(node.get(3), type).orElseThrow(), type);
            case "cast" ->
                new Cast(arguments.get(0), type, StoredNames.parse(node.get(3), Cast.Mode.values(), StoredNames::of));
            case "dated" ->
                new Dated(
                        StoredNames.parse(node.get(3), Dated.Action.values(), StoredNames::of),
                        DatePart.valueOf(node.get(4)),
                        arguments,
                        type);
            default -> new Call(StoredNames.parse(node.get(3), Operator.values(), StoredNames::of), arguments, type);
        };
    }
}
