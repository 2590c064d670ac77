package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Parser;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.expression.time.MidnightBounds;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.rows.GroupKey;
import dev.loadstar.model.Filter;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds what is valid in a question but probably not meant. A warning quotes no value, since pages show it
 * and a value may be a variable's.
 */
final class Warnings {
    private Warnings() {}

    /** The expression must have no mistake in this scope. */
    static List<String> of(Word expression, Scope scope) {
        return Lists.map(
                MidnightBounds.in(Parser.parse(expression.text()), scope),
                moment -> midnight(moment) + " End it with < and the next day, or cast the timestamp to a date.");
    }

    static List<String> of(Filter filter, FactScope fact) {
        Reference column = fact.column(Word.asked(filter.column()));
        return filter.test() == Filter.Test.AT_MOST
                        && column.type().equals(Type.TIMESTAMP)
                        && MidnightBounds.isBareDate(filter.values().get(0))
                ? List.of(midnight(column) + " Keep what is below the next day instead.")
                : List.of();
    }

    static List<String> of(Groupings groupings) {
        return named(groupings, "year")
                .flatMap(year -> named(groupings, "iso_week")
                        .filter(week -> relations(groupings.keys.get(week)).equals(relations(groupings.keys.get(year))))
                        .map(week -> Values.show(groupings.names.get(year)) + " with "
                                + Values.show(groupings.names.get(week))
                                + " splits the week around New Year, and can add days of December to those of January."
                                + " Group by iso_year with iso_week."))
                .toList();
    }

    private static Stream<Integer> named(Groupings groupings, String name) {
        return IntStream.range(0, groupings.keys.size())
                .boxed()
                .filter(place -> groupings.keys.get(place).values().values().stream()
                        .allMatch(value -> value instanceof Reference column
                                && column.column().equals(name)));
    }

    private static List<String> relations(GroupKey key) {
        return Lists.map(key.values().values(), column -> ((Reference) column).relation());
    }

    private static String midnight(Expression moment) {
        String subject =
                moment instanceof Reference column && !column.relation().equals(Measures.RELATION)
                        ? "the timestamp " + Values.show(column.column())
                        : "a timestamp";
        return "A range of " + subject
                + " ends at a bare date, which means that day's midnight, so the rest of the day is left out.";
    }
}
