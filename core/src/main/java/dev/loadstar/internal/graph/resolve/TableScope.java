package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.type.Column;
import java.time.ZoneId;
import java.util.List;

/** The names in a dimension's or a fact's checks: its own columns, of which those with a mistake have no type. */
record TableScope(String table, List<String> names, List<Column> typed, ZoneId timezone) implements Scope {
    @Override
    public Expression resolve(Name name) {

        List<String> matches = names.contains(name.name())
                ? List.of(name.name())
                : Lists.filter(names, column -> Names.loose(column).equals(Names.loose(name.name())));
        if (matches.size() != 1 || name.qualifier().isPresent()) {
            String written = name.qualifier().map(qualifier -> qualifier + ".").orElse("") + name.name();
            throw new ExpressionMistake(
                    name.offset(),
                    "this expression sees the columns of " + table + ", and " + Values.show(written) + " is not one. "
                            + Names.suggest(name.name(), names));
        }
        return typed.stream()
                .filter(column -> column.name().equals(matches.get(0)))
                .findFirst()
                .map(Input::reference)
                .orElseThrow(Formulas.AlreadyReported::new);
    }

    @Override
    public boolean hasOffsets(Expression.Reference timestamp) {
        return typed.contains(Offsets.columnOf(timestamp.column()));
    }
}
