package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.query.Logic;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a question has to measure.
 *
 * @param where by fact, the conditions that its rows meet
 * @param measures by their columns
 * @param listing the measures whose rows make a group appear
 */
public record Measured(
        Map<String, FactScope> facts,
        Map<String, List<Expression>> where,
        Map<Reference, Measure> measures,
        Set<Reference> listing,
        List<Fill> fills) {
    FactScope fact(String table) {
        return Maps.get(facts, table);
    }

    /** The parts that {@code and} joins. */
    public List<Expression> conditions(String fact) {
        return Lists.flatMap(Maps.get(where, fact), Logic::conjuncts);
    }
}
