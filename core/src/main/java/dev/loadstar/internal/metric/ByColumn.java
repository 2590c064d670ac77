package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A column that means the same in each of a question's facts.
 *
 * @param columns by fact
 */
record ByColumn(String name, Type type, Map<String, Reference> columns) {
    static ByColumn of(Word name, List<FactScope> facts) {
        Map<String, Reference> columns = new LinkedHashMap<>();
        facts.forEach(fact -> columns.put(fact.fact().name(), fact.column(name)));
        FactScope first = facts.get(0);
        Reference inFirst = first.column(name);
        Type type = inFirst.type();
        for (FactScope fact : facts) {
            Reference column = fact.column(name);
            Optional<Type> common = type.widen(column.type());
            if (common.isEmpty() || !fact.dimensionOf(column).equals(first.dimensionOf(inFirst))) {
                throw new MetricMistake(
                        name,
                        Values.show(name.text()) + " is " + describe(first, inFirst) + " for "
                                + first.fact().name() + ", but " + describe(fact, column) + " for "
                                + fact.fact().name()
                                + ", so their rows cannot be aligned on it. Ask for their metrics apart.");
            }
            type = common.get();
        }
        return new ByColumn(name.text().strip(), type, columns);
    }

    Expression in(String fact) {
        return Expressions.cast(Objects.requireNonNull(columns.get(fact)), type);
    }

    private static String describe(FactScope fact, Reference column) {
        return column.type() + " from " + fact.dimensionOf(column).orElse("the fact itself");
    }
}
