package dev.loadstar.star;

import dev.loadstar.expression.Expression;
import dev.loadstar.expression.ExpressionMistake;
import dev.loadstar.expression.Name;
import dev.loadstar.expression.Scope;
import dev.loadstar.sql.Table;
import dev.loadstar.text.Names;
import dev.loadstar.type.Values;
import java.util.List;

/** The names in a dimension's or a fact's checks: its own columns. */
record TableScope(Table table) implements Scope {
    @Override
    public Expression resolve(Name name) {
        List<String> visible = table.columnNames().stream()
                .filter(column -> !column.startsWith("_"))
                .toList();
        List<String> matches = visible.contains(name.name())
                ? List.of(name.name())
                : visible.stream()
                        .filter(column -> Names.loose(column).equals(Names.loose(name.name())))
                        .toList();
        if (matches.size() != 1 || name.qualifier().isPresent()) {
            String written = name.qualifier().map(qualifier -> qualifier + ".").orElse("") + name.name();
            throw new ExpressionMistake(
                    name.offset(),
                    "a check sees the columns of " + table.name() + ", and " + Values.show(written) + " is not one. "
                            + Names.suggest(name.name(), visible));
        }
        return Input.reference(table.column(matches.get(0)));
    }
}
