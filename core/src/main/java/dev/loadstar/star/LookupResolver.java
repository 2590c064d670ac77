package dev.loadstar.star;

import dev.loadstar.expression.Expression;
import dev.loadstar.expression.Expressions;
import dev.loadstar.model.Mistakes;
import dev.loadstar.model.RoleModel;
import dev.loadstar.model.Word;
import dev.loadstar.text.Counts;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Resolves the roles of one fact. */
record LookupResolver(InputResolver input, Function<Word, Optional<Dimension>> dimensions, Mistakes mistakes) {
    Optional<Lookup> resolve(RoleModel role) {
        Optional<Dimension> dimension = dimensions.apply(role.dimension());
        List<Column> key = dimension.map(Dimension::naturalKey).orElse(List.of());
        List<Formula> by = new ArrayList<>();
        for (int i = 0; i < role.by().size(); i++) {
            Type expected = i < key.size() ? key.get(i).type() : Type.TEXT;
            input.formulas()
                    .ofRow(role.name().text(), role.by().get(i), expected)
                    .ifPresent(by::add);
        }
        if (dimension.isEmpty()
                || !role.readable()
                || by.size() < role.by().size()
                || input.staging().isEmpty()) {
            return Optional.empty();
        }
        String table = dimension.get().table().name();
        String keyNames = String.join(", ", dimension.get().table().naturalKey());
        if (by.isEmpty()) {
            if (dimension.get() instanceof Dimension.Minted minted
                    && input.staging().get().equals(minted.pipeline().input())) {
                return lookup(role, minted, minted.pipeline().key());
            }
            mistakes.add(
                    role.name(),
                    "role '" + role.name().text() + "' needs `by`: the expression that gives the key of " + table + " ("
                            + keyNames + "). It may be left out only if both have the same `from`.");
            return Optional.empty();
        }
        if (by.size() != key.size()) {
            mistakes.add(
                    by.get(0).place(),
                    "`by` gives " + Counts.of(by.size(), "value") + ", but the key of " + table + " has " + key.size()
                            + ": [" + keyNames + "]. Inside [ ], put quotes around an expression that holds a comma.");
            return Optional.empty();
        }
        return lookup(role, dimension.get(), by);
    }

    private Optional<Lookup> lookup(RoleModel role, Dimension dimension, List<Formula> written) {
        List<Formula> by = written.stream()
                .map(part -> dimension instanceof Dimension.Calendar
                                && part.value().type().equals(Type.TIMESTAMP)
                        ? part.with(Expressions.cast(part.value(), Type.DATE))
                        : part)
                .toList();
        List<Expression> probes = new ArrayList<>();
        for (int i = 0; i < by.size(); i++) {
            Formula part = by.get(i);
            Column key = dimension.naturalKey().get(i);
            Optional<Expression> probe = Expressions.asKey(part.value(), key.type());
            probe.ifPresent(probes::add);
            if (probe.isEmpty()) {
                mistakes.add(
                        part.place(),
                        "`" + part.written() + "` is " + part.value().type() + ", but the key '" + key.name() + "' of "
                                + dimension.table().name() + " is " + key.type()
                                + ". Declare the type under the source's `columns`, or cast it.");
            }
        }
        return probes.size() < by.size()
                ? Optional.empty()
                : Optional.of(new Lookup(role.name().text(), dimension, by, probes, role.missing()));
    }
}
