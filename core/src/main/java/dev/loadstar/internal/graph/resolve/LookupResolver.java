package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.model.RoleModel;
import dev.loadstar.model.Word;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Resolves the roles of one table.
 *
 * @param pipeline the rows that they are looked up for, unless a mistake leaves those unknown
 */
record LookupResolver(
        Formulas formulas,
        Optional<Pipeline> pipeline,
        boolean ofFact,
        Optional<Word> at,
        Function<Word, Optional<Dimension>> dimensions,
        Mistakes mistakes) {
    List<Lookup> resolve(List<RoleModel> roles) {
        List<String> names = Lists.map(roles, role -> role.name().text());
        Map<String, Optional<Lookup>> resolved = new LinkedHashMap<>();
        for (RoleModel role : roles) {
            String name = role.name().text();
            Formulas own = pipeline.isEmpty()
                    ? formulas
                    : formulas.within(rows -> new RoleScope(rows, name, names, Map.copyOf(resolved)));
            resolved.put(name, resolve(role, own));
        }
        List<Lookup> lookups =
                resolved.values().stream().flatMap(Optional::stream).toList();
        return Lists.map(lookups, lookup -> lookup.lending(usedOf(lookup, lookups)));
    }

    private static List<String> usedOf(Lookup lender, List<Lookup> lookups) {
        return lookups.stream()
                .flatMap(lookup -> lookup.formulas().stream())
                .flatMap(part -> Expressions.references(part.value()).stream())
                .filter(column -> column.relation().equals(Lookup.relationOf(lender.role())))
                .map(Expression.Reference::column)
                .distinct()
                .toList();
    }

    private Optional<Lookup> resolve(RoleModel role, Formulas own) {
        Optional<Dimension> dimension = dimensions.apply(role.dimension());
        boolean isClock = dimension.filter(Dimension.Clock.class::isInstance).isPresent();
        List<Column> key = isClock
                ? List.of(new Column("time", Type.TIME))
                : dimension.map(Dimension::naturalKey).orElse(List.of());
        List<Formula> by = new ArrayList<>();
        for (int i = 0; i < role.by().size(); i++) {
            own.any(
                            role.name().text(),
                            role.by().get(i),
                            i < key.size() ? key.get(i).type() : Type.TEXT)
                    .ifPresent(by::add);
        }
        if (dimension.isEmpty() || !role.readable() || by.size() < role.by().size() || pipeline.isEmpty()) {
            return Optional.empty();
        }
        String table = dimension.get().tableName();
        String keyNames = key.stream().map(Column::name).collect(Collectors.joining(", "));
        if (by.isEmpty()) {
            if (dimension.get() instanceof Dimension.Minted minted && sharesInput(minted, pipeline.get())) {
                return lookup(role, minted, minted.key(), own);
            }
            mistakes.add(
                    role.name(),
                    "role '" + role.name().text() + "' needs `by`: the expression that gives the key of " + table + " ("
                            + keyNames
                            + "). It may be left out only if both have the same `from`, and any join that the key uses.");
            return Optional.empty();
        }
        if (by.size() != key.size()) {
            mistakes.add(
                    by.get(0).place(),
                    "`by` gives " + Counts.of(by.size(), "value") + ", but the key of " + table + " has " + key.size()
                            + ": [" + keyNames + "]. Inside [ ], put quotes around an expression that holds a comma.");
            return Optional.empty();
        }
        return isClock
                ? ticks(by.get(0), dimension.get()).flatMap(parts -> lookup(role, dimension.get(), parts, own))
                : lookup(role, dimension.get(), by, own);
    }

    /** Whether the dimension's key means the same over this table's rows. */
    private static boolean sharesInput(Dimension.Minted dimension, Pipeline rows) {
        Set<String> needed = new HashSet<>();
        dimension
                .key()
                .forEach(part -> Expressions.references(part.value()).forEach(column -> needed.add(column.relation())));
        List<Join> joins = dimension.pipeline().joins();
        for (int i = joins.size() - 1; i >= 0; i--) {
            Join join = joins.get(i);
            if (needed.contains(join.relation())) {
                if (rows.joins().stream().noneMatch(join::findsTheSameAs)) {
                    return false;
                }
                join.probes()
                        .forEach(probe ->
                                Expressions.references(probe).forEach(column -> needed.add(column.relation())));
            }
        }
        return rows.input().equals(dimension.pipeline().input());
    }

    private Optional<List<Formula>> ticks(Formula moment, Dimension clock) {
        Type type = moment.value().type();
        if (!type.equals(Type.TIME) && !type.equals(Type.TIMESTAMP)) {
            mistakes.add(
                    moment.place(),
                    "`" + moment.written() + "` is " + type + ", but "
                            + clock.tableName()
                            + " is looked up by a time or a timestamp. Declare the type under the source's `columns`, or use make_time.");
            return Optional.empty();
        }
        return Optional.of(Lists.map(
                clock.naturalKey(),
                part -> moment.with(
                        Snippet.compile("extract(" + part.name() + " from t)", Map.of("t", moment.value())))));
    }

    private Optional<Lookup> lookup(RoleModel role, Dimension dimension, List<Formula> written, Formulas own) {
        List<Formula> by = written.stream()
                .map(part -> dimension
                                        .day()
                                        .filter(day ->
                                                dimension.table().naturalKey().equals(List.of(day)))
                                        .isPresent()
                                && part.value().type().equals(Type.TIMESTAMP)
                        ? part.with(Expressions.cast(part.value(), Type.DATE))
                        : part)
                .map(part -> dimension instanceof Dimension.Minted minted
                                && minted.key().stream().map(Formula::value).anyMatch(Instants::isMemberKey)
                        ? part.map(own.instants()::asMemberKey)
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
                                + dimension.tableName() + " is " + key.type()
                                + ". Declare the type under the source's `columns`, or cast it.");
            }
        }
        if (role.missing() == Missing.INFER && (!(dimension instanceof Dimension.Minted) || dimension.junk())) {
            mistakes.add(
                    role.name(),
                    "`missing: infer` needs a dimension with a `key` of its own, which " + dimension.tableName()
                            + " is not. Use `unknown` or `reject`.");
        }
        boolean versioned = dimension.tracking().history().isPresent();
        if (!versioned) {
            role.at()
                    .ifPresent(text -> mistakes.add(
                            text,
                            "`at` picks a version, and " + dimension.tableName() + " has no `history`. Remove it."));
        }
        Optional<Formula> moment =
                versioned ? moment(role, dimension, role.at().isPresent() ? own : formulas) : Optional.empty();
        return probes.size() < by.size() || versioned != moment.isPresent()
                ? Optional.empty()
                : Optional.of(new Lookup(
                        role.name().text(), dimension, by, probes, moment, role.missing(), List.of(), false));
    }

    private Optional<Formula> moment(RoleModel role, Dimension dimension, Formulas own) {
        String table = dimension.tableName();
        Optional<Word> written = role.at().or(() -> at);
        if (!ofFact) {
            mistakes.add(
                    role.name(),
                    "a dimension cannot point at " + table
                            + ", which has `history`. Give the facts a role of it instead, or copy its columns with a `join`.");
            return Optional.empty();
        }
        if (written.isEmpty()) {
            mistakes.add(
                    role.name(),
                    table
                            + " has `history`, so the fact needs `at`: the date or timestamp at which a row finds its version. `at: null` takes the current one.");
        }
        return written.flatMap(text -> own.any("at", text, Type.TIMESTAMP))
                .filter(moment -> {
                    if (!moment.value().type().hasDate()) {
                        mistakes.add(
                                moment.place(),
                                "`at` must be a date or a timestamp, but `" + moment.written() + "` is "
                                        + moment.value().type() + ". Declare the type under the source's `columns`.");
                    }
                    return moment.value().type().hasDate();
                })
                .map(moment -> moment.map(own.instants()::ordered))
                .map(moment -> Tracking.History.moment(moment, true));
    }
}
