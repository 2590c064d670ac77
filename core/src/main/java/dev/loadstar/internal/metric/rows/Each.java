package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.RoleStep;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Counts each member of a role once in a group, by keeping one of its rows there. Rows that tie on the preferences and
 * the version give the same value, so every engine has the same answer.
 *
 * @param preferences numbers that choose the row, least first, ahead of the newest version
 */
public record Each(RoleStep role, List<Expression> preferences) {
    /**
     * Prefers a row that counts, and then one that takes the earliest branch of each {@code case}: so a member meets a
     * condition on the fact's rows if any of its rows does.
     *
     * @param conditions what a row must meet to count
     */
    public static Each of(FactScope fact, RoleStep role, Expression value, List<Expression> conditions) {
        List<Expression> branches = branches(part -> fact.determines(role, Expressions.references(part)), value);
        if (conditions.isEmpty()) {
            return new Each(role, branches);
        }
        Expression counts = Logic.all(conditions);
        List<Expression> preferences = new ArrayList<>();
        preferences.add(Logic.choice(counts, Logic.number(0), Logic.number(1)));
        branches.forEach(branch -> preferences.add(Logic.choice(counts, branch, Logic.number(0))));
        return new Each(role, preferences);
    }

    /** An inner condition stays inside its outer ones, which may be what keeps it from failing. */
    private static List<Expression> branches(Predicate<Expression> isOfMember, Expression value) {
        List<Expression> parts = Expressions.children(value);
        if (!Logic.isCase(value)) {
            return parts.stream()
                    .flatMap(part -> branches(isOfMember, part).stream())
                    .toList();
        }
        List<Expression> found = new ArrayList<>();
        if (IntStream.range(0, parts.size())
                .filter(place -> Logic.isCondition(place, parts))
                .anyMatch(place -> !isOfMember.test(parts.get(place)))) {
            found.add(Logic.withResults(parts, Logic::number, Type.INTEGER));
        }
        for (int place = 0; place < parts.size(); place++) {
            int taken = place;
            if (!Logic.isCondition(place, parts)) {
                branches(isOfMember, parts.get(place))
                        .forEach(inner -> found.add(
                                Logic.withResults(parts, at -> at == taken ? inner : Logic.number(0), Type.INTEGER)));
            }
        }
        return found;
    }
}
