package dev.loadstar.internal.plan.check;

import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** The search for what breaks a check's condition. */
record ConditionCheck(SqlContext context, Table table, Check check, Formula condition) {
    /**
     * @param seen gives the FROM item for all of the table's rows, or for some
     * @param change a way to the rows that have changed since the check last ran, if it is to look at those alone
     */
    Step step(Function<Optional<Sql>, Sql> seen, Optional<Function<Loading, Optional<TableChange>>> change) {
        List<Aggregate> aggregates = Expressions.aggregates(condition.value());
        Sql all = seen.apply(Optional.empty());
        if (!aggregates.isEmpty()) {
            return ofTotals(aggregates, all);
        }
        Step whole = report(failing(all), " for", "row");
        return change.isEmpty() && !check.warns()
                ? whole
                : new Step.Later(List.of(), () -> List.of(whole), loading -> {
                    Optional<TableChange> changed = change.flatMap(rows -> rows.apply(loading));
                    Function<List<Sql>, Optional<Offenders>> among = rows -> rows.isEmpty()
                            ? Optional.empty()
                            : Optional.of(failing(seen.apply(Optional.of(TableChange.united(table, rows)))));
                    if (check.warns()) {
                        warn(loading, failing(all), changed, among);
                    } else {
                        loading.run(changed.map(rows ->
                                        among.apply(rows.added()).map(found -> report(found, " for", "row")).stream()
                                                .toList())
                                .orElse(List.of(whole)));
                    }
                });
    }

    /** The rows that fail are counted once, and then kept count of. The examples are from the rows that were looked at. */
    private void warn(
            Loading loading,
            Offenders all,
            Optional<TableChange> change,
            Function<List<Sql>, Optional<Offenders>> among) {
        String tally = "failing " + check.name();
        ToLongFunction<Optional<Offenders>> count = rows ->
                rows.map(found -> loading.workspace().number(found.count())).orElse(0L);
        Optional<Long> before =
                Optional.ofNullable(loading.state(table.name()).tallies().get(tally));
        long failing;
        Examples examples = all.examples();
        if (change.filter(this::canJudgeRemoved).isPresent() && before.isPresent()) {
            Optional<Offenders> added = among.apply(change.get().added());
            failing = before.get()
                    + count.applyAsLong(added)
                    - count.applyAsLong(among.apply(change.get().removed()));
            examples = added.map(Offenders::examples)
                    .orElse(Examples.of(
                            Sql.of("select 1 from (select 1 as n) t where {}", Clauses.NEVER), examples.columns()));
        } else {
            failing = count.applyAsLong(Optional.of(all));
        }
        loading.tally(/* table= */ table.name(), /* name= */ tally, Optional.of(failing));
        if (failing > 0) {
            loading.run(List.of(
                    report(new Offenders(Sql.of("select {}", Sql.number(failing)), examples), " for", "row")));
        }
    }

    /** A row's file and day come from its batch, which may have gone with it. */
    private boolean canJudgeRemoved(TableChange change) {
        return change.removed().isEmpty()
                || Collections.disjoint(Expressions.references(condition.value()), List.of(Input.FILE, Input.AS_OF));
    }

    private Offenders failing(Sql from) {
        CheckSteps checks = new CheckSteps(context, table);
        List<Reference> shown = checks.shown(Expressions.references(condition.value()));
        Sql holds = context.render(condition.value());
        if (table.kind() == Table.Kind.DIMENSION && Expressions.canFailWithin(condition.value())) {
            // The engine may test the condition before it leaves out the unknown member, whose text is no number.
            holds = Sql.of("(case when {key} <> {unknown} then {holds} end)")
                    .with("key", checks.surrogate(Input.RELATION))
                    .with("unknown", Dimension.UNKNOWN)
                    .with("holds", holds);
        }
        Sql failing = Sql.of("from {} where not {}", from, holds);
        List<Sql> values = InputSql.values(shown);
        return Offenders.rows(failing, values, InputSql.columns(shown), context.ascending(values));
    }

    private Step ofTotals(List<Aggregate> aggregates, Sql from) {
        List<String> names = Clauses.numbered("a", aggregates.size());
        Map<Reference, Aggregate> columns = Maps.by(
                aggregates,
                aggregate -> new Reference("a", names.get(aggregates.indexOf(aggregate)), aggregate.type()));
        Rel rows = new Rel.Given(Sql.of("from {}", from), Maps.of(Rels.used(aggregates), context::render));
        Sql totals = SqlWriter.write(
                Select.of(
                        new Rel.Group(rows, Map.of(), columns),
                        Maps.by(columns.keySet(), column -> ((Reference) column).column())),
                context.dialect());
        Expression overTotals = Expressions.replace(
                condition.value(),
                part -> part instanceof Aggregate aggregate
                        ? Optional.of(new Reference("a", names.get(aggregates.indexOf(aggregate)), part.type()))
                        : Optional.empty());
        List<Column> found = Lists.generate(
                aggregates.size(),
                i -> new Column(
                        aggregates.size() == 1 ? "found" : "aggregate " + (i + 1),
                        aggregates.get(i).type()));
        Sql count = Sql.of("select count(case when not {} then 1 end) from ({}) a", context.render(overTotals), totals);
        return report(new Offenders(count, Examples.of(totals, found)), "", "");
    }

    private Step report(Offenders offenders, String ending, String noun) {
        String headline = check.subject(table.name()) + " (" + condition.written() + ") fails";
        String advice = check.warns()
                ? ""
                : "Mend the data, " + (table.kind() == Table.Kind.STAGING ? "" : "filter it out with `rules`, ")
                        + "or make the check at " + condition.place() + " a warning with `{check: ..., warn: true}`.";
        return offenders
                .failOrWarn(!check.warns(), headline + ending, noun, advice)
                .guarding(Breach.Kind.CHECK, List.of(check.name()));
    }
}
