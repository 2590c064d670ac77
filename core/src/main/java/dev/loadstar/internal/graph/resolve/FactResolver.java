package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Grouping;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.model.FactModel;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Resolves one fact. */
final class FactResolver {
    /** What tells one input row from another, and the columns of the table that are then unique, if any. */
    private record Key(List<Formula> natural, List<String> stored) {}

    private final FactModel model;
    private final Mistakes mistakes;
    private final NameRules names;

    FactResolver(FactModel model, ZoneId timezone, Mistakes mistakes) {
        this.model = model;
        this.mistakes = mistakes;
        names = new NameRules(model.kind(), model.name(), timezone, mistakes);
    }

    /** The fact, unless a mistake leaves one of its columns unknown. */
    Optional<Fact> resolve(
            Function<Word, Optional<SourceScope>> sources, Function<Word, Optional<Dimension>> dimensions) {
        model.roles().forEach(role -> names.claim(role.name().text() + "_key", role.name()));
        model.columns().forEach(column -> names.claim(column.name().text(), column.name()));
        InputResolver input = new InputResolver(
                model.input(), model.columns(), model.roles(), model.kind() == Table.Kind.FACT, sources, mistakes);
        List<Lookup> lookups = new LookupResolver(
                        input.formulas(), input.unkeyed(), true, model.at(), dimensions, mistakes)
                .resolve(model.roles());
        model.at().ifPresent(at -> input.formulas().any("at", at, Type.TIMESTAMP));
        boolean complete = input.isComplete() && lookups.size() == model.roles().size();
        boolean grouped = input.columns().stream().anyMatch(Formula::aggregates)
                || lookups.stream().anyMatch(Lookup::aggregates);
        // What a key may name depends on whether the fact is grouped, which a broken column may hide.
        Optional<Key> key = grouped ? inputKey(input) : complete ? ownKey(input, lookups) : Optional.empty();
        if (!complete || key.isEmpty()) {
            names.checks(Formula.columns(input.columns()), true, model.roles(), lookups, model.checks());
            return Optional.empty();
        }
        StoredInstants instants = new StoredInstants(input.formulas().instants(), input.columns(), grouped);
        List<Formula> columns = Lists.map(
                instants.columns(), column -> column.name().equals(FactModel.GIVEN_WEIGHT) ? weight(column) : column);
        Optional<Grouping> grouping = Optional.empty();
        if (grouped) {
            GroupedRoles roles = new GroupedRoles(lookups, mistakes);
            Grouping groups =
                    Grouping.of(Lists.concat(columns, instants.passes().toList(), roles.needs()));
            columns = Lists.map(columns, column -> column.with(groups.over(column.value())));
            lookups = roles.over(groups);
            Stream.concat(
                            columns.stream(),
                            lookups.stream()
                                    .filter(Lookup::followsGrouping)
                                    .flatMap(lookup -> lookup.formulas().stream()))
                    .forEach(this::requireGrouped);
            grouping = Optional.of(groups);
        }
        // What is stored must tell which rows of the input a row came from, so that it can be redone alone.
        boolean needsRow =
                !grouped && Fact.storing(columns, key.get().natural()).isEmpty();
        Table table = table(lookups, columns, key.get().stored(), needsRow);
        return Optional.of(new Fact(
                table,
                input.staging().orElseThrow(),
                input.pipeline(key.get().natural()),
                grouping,
                lookups,
                columns,
                names.checks(table.columns(), true, model.roles(), lookups, model.checks())));
    }

    private Formula weight(Formula given) {
        Expression value = given.value();
        if (!value.type().isNumber()) {
            mistakes.add(
                    given.place(),
                    "`weight` is `equal` or a number, but `" + given.written() + "` is " + value.type()
                            + ". Declare the type under the source's `columns`.");
            return given;
        }
        Expression unfit = Snippet.compile("w is null or w < 0", Map.of("w", value));
        return Expressions.references(value).isEmpty()
                ? given
                : given.with(Logic.unless(unfit, "a weight is missing or negative", value));
    }

    private void requireGrouped(Formula formula) {
        Expressions.references(formula.value()).stream()
                .filter(column -> !column.relation().equals(Grouping.RELATION)
                        && Lookup.roleOf(column).isEmpty())
                .findFirst()
                .ifPresent(
                        column -> mistakes.add(
                                formula.place(),
                                "'" + formula.name() + "' mixes an aggregate with the column '" + Join.label(column)
                                        + "', which can differ within a group. Put that inside an aggregate, or make it a column of the fact."));
    }

    private Optional<Key> inputKey(InputResolver input) {
        for (Word name : model.key()) {
            boolean own = model.columns().stream()
                            .anyMatch(column -> column.name().text().equals(name.text()))
                    || model.roles().stream()
                            .anyMatch(role -> role.name().text().equals(name.text()));
            if (own && input.lacks(name)) {
                mistakes.add(
                        name,
                        "in a grouped fact, `key` tells one row of the input from another, and '" + name.text()
                                + "' is not among the input's columns. The groups need no key: remove it, or name the input's.");
                return Optional.empty();
            }
        }
        List<Formula> parts = model.key().stream()
                .flatMap(name -> input.inputColumn(name).stream())
                .toList();
        return parts.size() == model.key().size() ? Optional.of(new Key(parts, List.of())) : Optional.empty();
    }

    private Optional<Key> ownKey(InputResolver input, List<Lookup> lookups) {
        List<String> parts = Stream.concat(
                        input.columns().stream().map(Formula::name),
                        lookups.stream().map(Lookup::role))
                .distinct()
                .toList();
        return names.key(model.key(), parts, "columns and roles").map(named -> {
            List<Formula> natural = new ArrayList<>();
            List<String> stored = new ArrayList<>();
            boolean storedIsUnique = true;
            for (String part : named) {
                Optional<Formula> column = input.column(part);
                if (column.isPresent()) {
                    natural.add(column.get());
                    stored.add(part);
                    // Two instants of a repeated hour are stored alike.
                    storedIsUnique &= input.formulas()
                            .instants()
                            .repeatEnd(column.get().value())
                            .isEmpty();
                } else {
                    Lookup lookup = lookups.stream()
                            .filter(role -> role.role().equals(part))
                            .findFirst()
                            .orElseThrow();
                    requireOfRow(lookup);
                    lookup.by().forEach(by -> natural.addAll(lookup.dimension().junk() ? neverNull(by) : List.of(by)));
                    stored.add(lookup.keyColumn());
                    // Different orphans are all parked on the one unknown member.
                    storedIsUnique &= lookup.missing() != Missing.UNKNOWN;
                }
            }
            return new Key(natural, storedIsUnique ? stored : List.of());
        });
    }

    private void requireOfRow(Lookup part) {
        List<String> through = Lists.flatMap(part.by(), by -> Lookup.rolesIn(by.value()));
        model.key().stream()
                .filter(name -> name.text().equals(part.role()) && !through.isEmpty())
                .forEach(name -> mistakes.add(
                        name,
                        "repeats are found before any role is looked up, so `key` cannot hold '" + part.role()
                                + "', which uses the role '" + through.get(0)
                                + "'. Name the roles and columns that it is found by instead."));
    }

    /** NULL is a value in a junk dimension, so as part of a key it becomes two values that are never NULL. */
    private static List<Formula> neverNull(Formula part) {
        Type type = part.value().type();
        String filler = type.hasDate() ? "2000-01-01" : type.equals(Type.TIME) ? "00:00" : "0";
        Map<String, Expression> names = Map.of(
                "v",
                part.value(),
                "filler",
                new Expression.Literal(StrictText.parse(filler, type).orElseThrow(), type));
        return List.of(
                part.with(Snippet.compile("coalesce(v, filler)", names)),
                new Formula(
                        part.name() + " is null", Snippet.compile("v is null", names), part.written(), part.place()));
    }

    private Table table(List<Lookup> lookups, List<Formula> formulas, List<String> primaryKey, boolean hasRow) {
        List<Column> columns = Lists.concat(
                Lists.map(lookups, Lookup::column),
                Formula.columns(formulas),
                hasRow ? List.of(Table.BATCH, Table.ROW, Table.RUN) : List.of(Table.BATCH, Table.RUN));
        return new Table(
                names.table(), model.kind(), columns, primaryKey, List.of(), Lists.map(lookups, Lookup::reference));
    }
}
