package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.MetricMistake;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The facts of a question, each of which has to reach all that it groups and filters by.
 *
 * @param metrics by fact, the first of the question's metrics to need it
 */
record AskedFacts(Metrics star, Map<String, String> metrics) {
    List<FactScope> all() {
        return Lists.map(metrics.keySet(), star::scope);
    }

    /**
     * By fact, what a text means there. If only another fact has a meaning for it, the mistake names the metric that has none.
     *
     * @param verb what the question does with it: split or filtered
     */
    Map<String, Expression> each(Word text, String verb, Function<FactScope, Expression> meaning) {
        return Maps.of(metrics.keySet(), table -> {
            try {
                return meaning.apply(star.scope(table));
            } catch (MetricMistake e) {
                throw e.points.size() == 1 && star.facts().stream().anyMatch(other -> hasMeaning(other, meaning))
                        ? MetricMistake.about(
                                text,
                                Maps.get(metrics, table) + " cannot be " + verb + " by "
                                        + nameAt(text, e.points.get(0).offset()) + ": "
                                        + e.points.get(0).message())
                        : e;
            }
        });
    }

    private static boolean hasMeaning(FactScope fact, Function<FactScope, Expression> meaning) {
        try {
            Expression unused = meaning.apply(fact);
            return true;
        } catch (MetricMistake e) {
            return false;
        }
    }

    private static String nameAt(Word text, int offset) {
        Matcher name = Pattern.compile("[\\p{L}\\p{N}_.]+").matcher(text.text());
        return name.find(Math.min(offset, text.text().length())) ? name.group() : text.text();
    }

    /** The type in which the facts' values can be aligned. They must come from the same dimensions. */
    Type commonType(Word name, Map<String, Expression> values) {
        List<FactScope> facts = all();
        FactScope first = facts.get(0);
        Expression inFirst = Maps.get(values, first.fact().name());
        Type type = inFirst.type();
        for (FactScope fact : facts) {
            Expression value = Maps.get(values, fact.fact().name());
            Optional<Type> common = type.widen(value.type());
            if (common.isEmpty() || !origins(fact, value).equals(origins(first, inFirst))) {
                throw new MetricMistake(
                        name,
                        Values.show(name.text()) + " is " + describe(first, inFirst) + " for "
                                + first.fact().name() + ", but " + describe(fact, value) + " for "
                                + fact.fact().name()
                                + ", so their rows cannot be aligned on it. Ask for their metrics apart.");
            }
            type = common.get();
        }
        return type;
    }

    private static List<String> origins(FactScope fact, Expression value) {
        return Expressions.references(value).stream()
                .filter(column -> !Offsets.isColumn(column.column()))
                .map(column -> fact.dimensionOf(column).orElse("the fact itself"))
                .distinct()
                .toList();
    }

    private static String describe(FactScope fact, Expression value) {
        return value.type() + " from " + String.join(" and ", origins(fact, value));
    }
}
