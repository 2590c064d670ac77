package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Parser;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.expression.time.MidnightBounds;
import dev.loadstar.model.Filter;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.util.List;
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

    static List<String> of(List<ByColumn> groupings) {
        return named(groupings, "year")
                .flatMap(year -> named(groupings, "iso_week")
                        .filter(week -> relations(week).equals(relations(year)))
                        .map(week -> Values.show(year.name()) + " with " + Values.show(week.name())
                                + " splits the week around New Year, and can add days of December to those of January."
                                + " Group by iso_year with iso_week."))
                .toList();
    }

    private static Stream<ByColumn> named(List<ByColumn> groupings, String name) {
        return groupings.stream()
                .filter(grouping -> grouping.columns().values().stream()
                        .allMatch(column -> column.column().equals(name)));
    }

    private static List<String> relations(ByColumn grouping) {
        return Lists.map(grouping.columns().values(), Reference::relation);
    }

    private static String midnight(Expression moment) {
        String subject =
                moment instanceof Reference column && !column.relation().equals(Metrics.MEASURED)
                        ? "the timestamp " + Values.show(column.column())
                        : "a timestamp";
        return "A range of " + subject
                + " ends at a bare date, which means that day's midnight, so the rest of the day is left out.";
    }
}
