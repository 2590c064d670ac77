package dev.loadstar.internal.query.write;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.internal.sql.Construct;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The calls of some windows and the rows that they go over, with the windows' keys computed first for an engine that needs that. */
record WindowKeys(Block rows, Map<Reference, WindowCall> calls) {
    /** Takes the columns that are needed beside the calls'. */
    WindowKeys readyFor(Set<Construct> constructs, Nesting nesting, Set<Reference> needed) {
        boolean fences = !constructs.contains(Construct.WINDOWS_ON_EXPRESSIONS)
                && calls.values().stream().map(WindowCall::over).distinct().count() > 1;
        if (!fences && constructs.contains(Construct.FAILING_WINDOW_KEYS)) {
            return this;
        }
        Map<Expression, Reference> columns = new LinkedHashMap<>();
        Map<Reference, WindowCall> plain =
                Maps.mapValues(calls, call -> call.with(call.over().map(key -> column(key, columns))));
        if (columns.isEmpty()) {
            return this;
        }
        Block computed = rows.adding(Maps.by(columns.keySet(), key -> Maps.get(columns, key)));
        Set<Reference> all = Rels.usedWith(needed, Lists.flatMap(plain.values(), WindowCall::expressions));
        return new WindowKeys(fences ? nesting.fence(computed, all) : nesting.nest(computed, all), plain);
    }

    private Expression column(Expression key, Map<Expression, Reference> columns) {
        Expression value = rows.resolve(key);
        if (value instanceof Reference || value instanceof Expression.Literal) {
            return key;
        }
        return columns.computeIfAbsent(
                key,
                any -> key instanceof Reference own
                        ? own
                        : new Reference("_window", "_key" + columns.size(), key.type()));
    }
}
