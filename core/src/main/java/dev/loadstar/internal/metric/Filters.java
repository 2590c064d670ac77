package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.MetricMistake;
import dev.loadstar.model.Filter;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Turns a filter into a condition. Its values become typed literals, so no text of theirs is ever parsed as more. */
final class Filters {
    private static final int MOST_VALUES = 1000;

    private Filters() {}

    static Expression condition(Filter filter, FactScope fact) {
        Word name = Word.asked(filter.column());
        Expression column = fact.column(name);
        int count = filter.values().size();
        boolean fits = switch (filter.test()) {
            case IN, NOT_IN -> count >= 1 && count <= MOST_VALUES;
            case IS_NULL, IS_NOT_NULL -> count == 0;
            case AT_LEAST, AT_MOST, ABOVE, BELOW, CONTAINS -> count == 1;
        };
        if (!fits) {
            throw new MetricMistake(
                    name,
                    "this filter on " + Values.show(filter.column()) + " cannot take " + Counts.of(count, "value")
                            + ".");
        }
        if (filter.test() == Filter.Test.CONTAINS && !column.type().equals(Type.TEXT)) {
            throw new MetricMistake(
                    name,
                    Values.show(filter.column()) + " is " + column.type() + ", and only text can contain something.");
        }
        Map<String, Expression> names = new LinkedHashMap<>();
        filter.values().forEach(text -> names.put("v" + names.size(), literal(text, column.type(), name)));
        String values = String.join(", ", names.keySet());
        names.put("c", column);
        String condition = switch (filter.test()) {
            case IN -> "c in (" + values + ")";
            case NOT_IN -> "c is null or c not in (" + values + ")";
            case AT_LEAST -> "c >= v0";
            case AT_MOST -> "c <= v0";
            case ABOVE -> "c > v0";
            case BELOW -> "c < v0";
            case CONTAINS -> "strpos(lower(c), lower(v0)) > 0";
            case IS_NULL -> "c is null";
            case IS_NOT_NULL -> "c is not null";
        };
        return Snippet.compile(condition, names);
    }

    private static Expression literal(String text, Type type, Word column) {
        Optional<Object> value = type.equals(Type.TEXT)
                ? Optional.<Object>of(text).filter(any -> text.indexOf(0) < 0)
                : StrictText.parse(text, type);
        return new Expression.Literal(
                value.orElseThrow(() -> new MetricMistake(
                        column,
                        Values.show(column.text()) + " is " + type + ", which " + Values.show(text) + " is not.")),
                type);
    }
}
