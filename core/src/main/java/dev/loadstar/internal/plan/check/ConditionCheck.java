package dev.loadstar.internal.plan.check;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Breach;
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
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The search for what breaks a check's condition. */
record ConditionCheck(SqlContext writer, Table table, Check check, Formula condition) {
    Step over(Sql from) {
        List<Aggregate> aggregates = Expressions.aggregates(condition.value());
        return aggregates.isEmpty() ? ofRows(from) : ofTotals(aggregates, from);
    }

    private Step ofRows(Sql from) {
        List<Reference> shown = new CheckSteps(writer, table).shown(Expressions.references(condition.value()));
        Sql holds = writer.render(condition.value());
        if (table.kind() == Table.Kind.DIMENSION && Expressions.canFailWithin(condition.value())) {
            // The engine may test the condition before it leaves out the unknown member, whose text is no number.
            holds = Sql.of(
                    "(case when {} <> {} then {} end)",
                    Sql.column(Input.RELATION, table.primaryKey().get(0)),
                    Sql.number(Dimension.UNKNOWN),
                    holds);
        }
        Sql failing = Sql.of("from {} where not {}", from, holds);
        Sql examples = Sql.of(
                "select {} {} order by {} limit {}",
                InputSql.select(shown),
                failing,
                writer.ascending(InputSql.values(shown)),
                Sql.number(Examples.MOST));
        return find(
                Sql.of("select count(*) {}", failing), " for", "row", Examples.of(examples, InputSql.columns(shown)));
    }

    private Step ofTotals(List<Aggregate> aggregates, Sql from) {
        List<String> names = Clauses.numbered("a", aggregates.size());
        Sql totals = Sql.of(
                "select {} from {}",
                Clauses.aliased(aggregates.stream().map(writer::render).toList(), names),
                from);
        Expression overTotals = Expressions.replace(
                condition.value(),
                part -> part instanceof Aggregate aggregate
                        ? Optional.of(new Reference("a", names.get(aggregates.indexOf(aggregate)), part.type()))
                        : Optional.empty());
        List<Column> found = IntStream.range(0, aggregates.size())
                .mapToObj(i -> new Column(
                        aggregates.size() == 1 ? "found" : "aggregate " + (i + 1),
                        aggregates.get(i).type()))
                .toList();
        return find(
                Sql.of("select count(case when not {} then 1 end) from ({}) a", writer.render(overTotals), totals),
                "",
                "",
                Examples.of(totals, found));
    }

    private Step find(Sql count, String ending, String noun, Examples examples) {
        String headline = check.subject(table.name()) + " (" + condition.written() + ") fails";
        String advice = check.warns()
                ? ""
                : "Mend the data, " + (table.kind() == Table.Kind.STAGING ? "" : "filter it out with `rules`, ")
                        + "or make the check at " + condition.place() + " a warning with `{check: ..., warn: true}`.";
        Optional<Fault> fault = check.warns() ? Optional.empty() : Optional.of(Fault.DATA);
        return new Search(count, headline + ending, noun, examples, advice, fault)
                .guarding(Breach.Kind.CHECK, List.of(check.name()));
    }
}
