package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Hierarchy;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.model.RoleModel;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Resolves a dimension's {@code parent}: the key of a member's parent, which the dimension keeps in hidden columns. */
record ParentResolver(Optional<RoleModel> parent, NameRules names, Mistakes mistakes) {
    /** None without a parent. Empty after a mistake. */
    Optional<List<Formula>> columns(Formulas formulas, List<Formula> key) {
        if (parent.isEmpty()) {
            return Optional.of(List.of());
        }
        RoleModel role = parent.get();
        Stream.of(Hierarchy.PARENT_KEY, Hierarchy.DEPTH).forEach(column -> names.claim(column.name(), role.name()));
        if (role.readable() && role.by().size() != key.size()) {
            mistakes.add(
                    role.name(),
                    "`parent` gives " + Counts.of(role.by().size(), "value") + ", but the key of " + names.table()
                            + " has " + key.size() + ": " + Lists.map(key, Formula::name) + ".");
            return Optional.empty();
        }
        List<Formula> parts = IntStream.range(0, role.by().size())
                .filter(any -> role.readable())
                .mapToObj(part -> formulas.ofRow(
                                Hierarchy.parentColumn(part),
                                role.by().get(part),
                                key.get(part).value().type())
                        .filter(value -> fits(value, key.get(part))))
                .flatMap(Optional::stream)
                .toList();
        return parts.size() == key.size() ? Optional.of(parts) : Optional.empty();
    }

    private boolean fits(Formula value, Formula key) {
        boolean fits = Expressions.asKey(value.value(), key.value().type()).isPresent();
        if (!fits) {
            mistakes.add(
                    value.place(),
                    "`" + value.written() + "` is " + value.value().type() + ", but the key '" + key.name() + "' of "
                            + names.table() + " is " + key.value().type()
                            + ". Declare the type under the source's `columns`, or cast it.");
        }
        return fits;
    }
}
