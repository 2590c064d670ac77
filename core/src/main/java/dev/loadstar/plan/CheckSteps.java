package dev.loadstar.plan;

import dev.loadstar.expression.Expression;
import dev.loadstar.expression.Expression.Aggregate;
import dev.loadstar.expression.Expression.Reference;
import dev.loadstar.expression.Expressions;
import dev.loadstar.failure.Fault;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.star.Check;
import dev.loadstar.star.Dimension;
import dev.loadstar.star.Formula;
import dev.loadstar.star.Input;
import dev.loadstar.star.Staging;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The checks of one table: the model's own, and those that are always on. */
record CheckSteps(Writer writer, Table table) {
    private static final int WIDEST_EXAMPLE = 8;

    /** The model's checks. A warning is repeated by every build; a check that fails is not rerun on the same rows. */
    List<Step> declared(List<Check> checks, boolean changed, Sql from) {
        return checks.stream()
                .filter(check -> changed || check.warns())
                .map(check -> declared(check, from))
                .toList();
    }

    /** The table's rows, without the unknown member. */
    Sql members() {
        if (table.kind() != Table.Kind.DIMENSION) {
            return InputSql.plain(table);
        }
        return Sql.of(
                "(select * from {} t where {} <> {}) {}",
                Sql.table(table.name()),
                Sql.column("t", table.primaryKey().get(0)),
                Sql.number(Dimension.UNKNOWN),
                InputSql.ALIAS);
    }

    private Step declared(Check check, Sql from) {
        Formula condition = check.condition();
        String headline = table.name() + ": the check '" + condition.name() + "' (" + condition.written() + ") fails";
        String advice = check.warns()
                ? ""
                : "Mend the data, " + (table.kind() == Table.Kind.STAGING ? "" : "filter it out with `rules`, ")
                        + "or make the check at " + condition.place() + " a warning with `{check: ..., warn: true}`.";
        Optional<Fault> fault = check.warns() ? Optional.empty() : Optional.of(Fault.DATA);
        List<Aggregate> aggregates = Expressions.aggregates(condition.value());
        if (aggregates.isEmpty()) {
            List<Reference> shown = shown(Expressions.references(condition.value()));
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
                    Clauses.ascending(InputSql.values(shown)),
                    Sql.number(Examples.MOST));
            return new Step.Find(
                    Sql.of("select count(*) {}", failing),
                    headline + " for",
                    "row",
                    Examples.of(examples, InputSql.columns(shown)),
                    advice,
                    fault);
        }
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
        return new Step.Find(
                Sql.of("select count(case when not {} then 1 end) from ({}) a", writer.render(overTotals), totals),
                headline,
                "",
                Examples.of(totals, found),
                advice,
                fault);
    }

    /** What identifies a row, then the columns that a check is about, then as many others as fit. */
    private List<Reference> shown(List<Reference> checked) {
        List<String> keyNames = table.kind() == Table.Kind.DIMENSION ? table.naturalKey() : table.primaryKey();
        List<Reference> key = table.kind() == Table.Kind.STAGING
                ? InputSql.located(List.of())
                : keyNames.stream().map(table::column).map(Input::reference).toList();
        List<Reference> needed =
                Clauses.concat(key, checked).stream().distinct().toList();
        List<Reference> others =
                Staging.dataColumns(table).stream().map(Input::reference).toList();
        List<Reference> shown = Clauses.concat(needed, others).stream()
                .distinct()
                .limit(Math.max(WIDEST_EXAMPLE, needed.size()))
                .toList();
        return shown.isEmpty() ? List.of(Input.reference(Table.BATCH)) : shown;
    }

    /** The proof that an engine without declared keys does not give by itself. */
    List<Step> uniqueKeys() {
        if (writer.capabilities().declaresKeys()) {
            return List.of();
        }
        return Stream.of(table.primaryKey(), table.naturalKey())
                .filter(key -> !key.isEmpty())
                .<Step>map(key -> {
                    Sql repeated = Clauses.repeated(Clauses.columns(Input.RELATION, key), InputSql.plain(table));
                    Examples examples = Examples.of(
                            Sql.of("{} limit {}", repeated, Sql.number(Examples.MOST)),
                            key.stream().map(table::column).toList());
                    return new Step.Find(
                            Clauses.countOf(repeated),
                            table.name() + ": the key " + key + " repeats for",
                            "value",
                            examples,
                            "The table was changed outside loadstar. Build with --rebuild.",
                            Optional.of(Fault.DATA));
                })
                .toList();
    }

    /** A source's claim that its key is never NULL and never repeats. */
    List<Step> claimedKey(Staging source) {
        if (source.key().isEmpty()) {
            return List.of();
        }
        String named =
                "the key (" + source.key().stream().map(Reference::column).collect(Collectors.joining(", ")) + ")";
        String claim = "Source '" + source.name() + "': " + named;
        String advice = "Mend the data, or correct or remove the source's `key`.";
        List<Sql> key = InputSql.values(source.key());
        Sql from = InputSql.located(source);
        List<Reference> shown = shown(source.key());
        Sql nulls = Sql.of("from {} where {}", from, Clauses.anyNull(key));
        Sql firstNulls = Sql.of(
                "select {} {} order by {} limit {}",
                InputSql.select(shown),
                nulls,
                InputSql.POSITION,
                Sql.number(Examples.MOST));
        Sql repeated = Clauses.repeated(key, from);
        Sql firstRepeats = Sql.of(
                "select {} from {} join ({}) r on {} order by {}, {} limit {}",
                InputSql.select(shown),
                from,
                repeated,
                Clauses.equal(Clauses.columns("r", Clauses.numbered("k", key.size())), key),
                Sql.list(key),
                InputSql.POSITION,
                Sql.number(2L * Examples.MOST));
        return List.of(
                new Step.Find(
                                Sql.of("select count(*) {}", nulls),
                                claim + " is NULL in",
                                "row",
                                Examples.of(firstNulls, InputSql.columns(shown)),
                                advice,
                                Optional.of(Fault.DATA))
                        .testing(table.name(), Verdict.Kind.KEY, named + " is never NULL"),
                new Step.Find(
                                Sql.of("select cast(sum(r._copies) as bigint) from ({}) r", repeated),
                                claim + " repeats in",
                                "row",
                                Examples.of(firstRepeats, InputSql.columns(shown)),
                                advice,
                                Optional.of(Fault.DATA))
                        .testing(table.name(), Verdict.Kind.KEY, named + " never repeats"));
    }
}
