package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.graph.Check.Form;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.model.CheckModel;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Resolves one table's checks. A mistake is recorded, and leaves its check out.
 *
 * @param formulas sees the table's own columns
 * @param readsRows false for a table that loadstar fills by itself, such as a calendar
 */
record CheckResolver(String table, Formulas formulas, boolean readsRows, Roles roles, Mistakes mistakes) {
    /**
     * A table's roles.
     *
     * @param names all that the model gives it
     * @param lookups those that have no mistake of their own
     * @param columns the names of the table's columns, which come before a role of the same name
     */
    record Roles(List<String> names, List<Lookup> lookups, List<String> columns) {
        static final Roles NONE = new Roles(List.of(), List.of(), List.of());
    }

    List<Check> resolve(List<CheckModel> checks) {
        return checks.stream()
                .flatMap(check -> form(check.name().text(), check.form())
                        .map(form -> new Check(check.name().text(), check.name().place(), form, check.warns()))
                        .stream())
                .toList();
    }

    private Optional<? extends Form> form(String name, CheckModel.Form form) {
        if (form instanceof CheckModel.Condition condition) {
            return formulas.condition(name, condition.text())
                    .filter(this::isOfOneLevel)
                    .map(Check.Condition::new);
        }
        if (form instanceof CheckModel.MaxDropped limit) {
            if (!readsRows) {
                mistakes.add(
                        limit.key(),
                        "`max_dropped` does not fit " + table + ", which reads no rows. Move it to a fact.");
            }
            return Optional.of(new Check.MaxDropped(limit.percent()));
        }
        if (form instanceof CheckModel.MaxUnknown limit) {
            return hasRoles(limit.key()) && limit.role().map(this::isRole).orElse(true)
                    ? Optional.of(new Check.MaxUnknown(
                            limit.percent(),
                            limit.role().map(role -> List.of(role.text())).orElse(roles.names())))
                    : Optional.empty();
        }
        if (form instanceof CheckModel.NoGaps gaps) {
            return hasRoles(gaps.key()) && isRole(gaps.role())
                    ? calendarRole(gaps.role(), "no_gaps")
                            .map(lookup ->
                                    new Check.NoGaps(lookup.role(), lookup.dimension() instanceof Dimension.Minted))
                    : Optional.empty();
        }
        if (form instanceof CheckModel.Fresh fresh) {
            return moment(fresh.subject())
                    .map(value -> new Check.Fresh(fresh.subject().text(), value, fresh.within()));
        }
        return Optional.of(new Check.Query((CheckModel.Query) form));
    }

    private Optional<Expression> moment(Word subject) {
        boolean isColumn =
                roles.columns().stream().anyMatch(column -> Names.loose(column).equals(Names.loose(subject.text())));
        if (!isColumn && !roles.names().isEmpty()) {
            if (roles.names().contains(subject.text())) {
                return calendarRole(subject, "fresh")
                        .map(lookup -> lookup.dimension() instanceof Dimension.Minted own
                                ? new Expression.Reference(
                                        Lookup.relationOf(lookup.role()),
                                        own.day().orElseThrow(),
                                        Type.DATE)
                                : Input.reference(lookup.column()));
            }
            mistakes.addUnknown(
                    "column or role",
                    subject,
                    Stream.concat(roles.columns().stream(), roles.names().stream())
                            .toList());
            return Optional.empty();
        }
        Optional<Expression> column = formulas.named(subject).map(Formula::value);
        Optional<Type> unfit =
                column.map(Expression::type).filter(type -> !type.equals(Type.DATE) && !type.equals(Type.TIMESTAMP));
        unfit.ifPresent(type -> mistakes.add(
                subject,
                "`fresh` needs a date or timestamp column, or a calendar role, and " + Values.show(subject.text())
                        + " is " + type + ". Name another, or give it its type under the source's `columns`."));
        return unfit.isPresent() ? Optional.empty() : column;
    }

    private boolean hasRoles(Word form) {
        if (roles.names().isEmpty()) {
            mistakes.add(
                    form,
                    "`" + form.text() + "` is about a role, and " + table
                            + " has none. Move the check to a table that has `dimensions`.");
        }
        return !roles.names().isEmpty();
    }

    private boolean isRole(Word role) {
        if (!roles.names().contains(role.text())) {
            mistakes.addUnknown("role", role, roles.names());
        }
        return roles.names().contains(role.text());
    }

    private Optional<Lookup> calendarRole(Word role, String form) {
        Optional<Lookup> lookup = roles.lookups().stream()
                .filter(candidate -> candidate.role().equals(role.text()))
                .findFirst();
        if (lookup.isPresent() && !isCalendar(lookup.get())) {
            List<String> calendars = roles.lookups().stream()
                    .filter(CheckResolver::isCalendar)
                    .map(Lookup::role)
                    .toList();
            mistakes.add(
                    role,
                    "`" + form + "` needs a calendar role, and '" + role.text() + "' points at "
                            + lookup.get().dimension().tableName() + ". "
                            + (calendars.isEmpty()
                                    ? "Add one under `dimensions`."
                                    : "The calendar roles of " + table + ": " + String.join(", ", calendars) + "."));
        }
        return lookup.filter(CheckResolver::isCalendar);
    }

    private static boolean isCalendar(Lookup lookup) {
        return lookup.dimension().day().isPresent();
    }

    private boolean isOfOneLevel(Formula formula) {
        Expression outside = Expressions.replace(
                formula.value(),
                part -> part instanceof Expression.Aggregate
                        ? Optional.of(new Expression.Literal(null, part.type()))
                        : Optional.empty());
        boolean mixed = !Expressions.aggregates(formula.value()).isEmpty()
                && !Expressions.references(outside).isEmpty();
        if (mixed) {
            mistakes.add(
                    formula.place(),
                    "'" + formula.name()
                            + "' mixes aggregates with a row's columns. Put every column inside an aggregate, or use none.");
        }
        return !mixed;
    }
}
