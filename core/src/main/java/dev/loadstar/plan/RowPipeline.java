package dev.loadstar.plan;

import dev.loadstar.expression.Expression;
import dev.loadstar.expression.Expressions;
import dev.loadstar.failure.Fault;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.sql.Sql;
import dev.loadstar.star.Formula;
import dev.loadstar.star.Input;
import dev.loadstar.star.Pipeline;
import dev.loadstar.star.Staging;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The way of a table's rows from its input to its lookups, for dimensions and facts alike: one row for each key, then
 * the rules. A row is counted at the first step that removes it, and nothing later is computed for it.
 */
final class RowPipeline {
    private record Gate(Removal removal, Sql removes, Sql keeps) {}

    private final Writer writer;
    private final Pipeline pipeline;
    private final List<Formula> outputs;
    private final Sql located;
    private final Optional<Repeats> repeats;
    private final List<Gate> gates = new ArrayList<>();

    /** Takes the formulas that are computed for the rows that stay. */
    RowPipeline(Writer writer, Pipeline pipeline, List<Formula> outputs) {
        this.writer = writer;
        this.pipeline = pipeline;
        this.outputs = outputs;
        located = pipeline.input() instanceof Staging staging
                ? InputSql.located(staging)
                : Sql.of("{} {}", Sql.table(writer.workTable("listed")), InputSql.ALIAS);
        repeats = pipeline.key().isEmpty()
                ? Optional.empty()
                : Optional.of(new Repeats(writer, pipeline, located, Clauses.concat(outputs, pipeline.rules())));
        repeats.ifPresent(found -> {
            gates.add(new Gate(new Removal.NullKey(), hasNullKey(), Sql.of("not ({})", hasNullKey())));
            gates.add(new Gate(new Removal.Duplicate(), found.isLoser(), Sql.of("not ({})", found.isLoser())));
        });
        for (Formula rule : pipeline.rules()) {
            Sql holds = writer.render(rule.value());
            gates.add(new Gate(
                    new Removal.Filtered(rule.name()),
                    Sql.of("not coalesce({}, {})", holds, writer.literal(false, Type.BOOLEAN)),
                    holds));
        }
    }

    Optional<Repeats> repeats() {
        return repeats;
    }

    List<Step> prepare() {
        List<Step> listed = pipeline.input() instanceof Input.Listed rows
                ? writer.createWork(writer.workTable("listed"), InputSql.listed(rows, writer))
                : List.of();
        return Clauses.concat(listed, repeats.map(Repeats::prepare).orElse(List.of()));
    }

    List<Step> cleanUp() {
        List<Step> listed = pipeline.input() instanceof Input.Listed
                ? List.of(writer.dropWork(writer.workTable("listed")))
                : List.of();
        return Clauses.concat(listed, repeats.map(Repeats::cleanUp).orElse(List.of()));
    }

    /** The input with each row's file and position, and nothing joined to it. */
    Sql locatedInput() {
        return located;
    }

    /** The FROM clause that {@link #kept} needs, with each row's file and position. */
    Sql locatedFrom() {
        return Sql.of("{}{}", located, repeats.map(Repeats::join).orElse(Sql.EMPTY));
    }

    /** The cheapest FROM clause that serves {@link #kept} and the table's formulas. */
    Sql from() {
        boolean namesFile = Clauses.concat(pipeline.rules(), outputs).stream()
                .anyMatch(formula -> Expressions.references(formula.value()).contains(Input.FILE));
        return repeats.isEmpty() && !namesFile && pipeline.input() instanceof Staging staging
                ? InputSql.plain(staging.table())
                : locatedFrom();
    }

    Sql hasNullKey() {
        return Clauses.anyNull(writer.values(pipeline.key()));
    }

    /** Looks for rows with NULL in their key. Without a fault they are rejected, and this only warns. */
    Step nullKeys(String table, Optional<Fault> fault) {
        List<Expression.Reference> place = InputSql.located(List.of());
        Sql failing = Sql.of("from {} where {}", located, hasNullKey());
        Sql examples = Sql.of(
                "select {}, {} {} order by {} limit {}",
                InputSql.select(place),
                Sql.list(writer.values(pipeline.key())),
                failing,
                InputSql.POSITION,
                Sql.number(Examples.MOST));
        String key = repeats.orElseThrow().keyNames();
        return new Step.Find(
                        Sql.of("select count(*) {}", failing),
                        table + ": " + key + " is NULL in",
                        "row",
                        Examples.of(
                                examples,
                                Clauses.concat(
                                        InputSql.columns(place),
                                        pipeline.key().stream()
                                                .map(Formula::column)
                                                .toList())),
                        fault.isPresent()
                                ? "Mend the data, give the column a value with coalesce(...), or remove the fact's `key` if each row is an event of its own."
                                : "Such rows give no member, and are in loadstar_rejects.",
                        fault)
                .testing(table, Verdict.Kind.KEY, key + " is never NULL");
    }

    /** Whether a row stays. */
    Sql kept() {
        // Engines reorder AND as they like, which is fastest, and safe only if no rule can fail.
        if (pipeline.rules().stream().noneMatch(rule -> Expressions.canFailWithin(rule.value()))) {
            return Clauses.all(gates.stream().map(Gate::keeps).toList());
        }
        return past(gates.size(), writer.literal(true, Type.BOOLEAN));
    }

    /** An expression for a join or a filter, where the engine might otherwise compute it for a removed row. */
    Sql ifKept(Expression expression) {
        Sql value = writer.render(expression);
        return Expressions.canFailWithin(expression) ? past(gates.size(), value) : value;
    }

    /** The value for a row that passes the first gates, and NULL for any other. */
    private Sql past(int count, Sql value) {
        List<Sql> removed = gates.stream()
                .limit(count)
                .map(gate -> Sql.of("when {} then null", gate.removes()))
                .toList();
        return removed.isEmpty() ? value : Sql.of("(case {} else {} end)", Sql.join(" ", removed), value);
    }

    /** Counts every removal in one scan. */
    List<Step> sift() {
        if (gates.isEmpty()) {
            return List.of();
        }
        List<Sql> verdicts = IntStream.range(0, gates.size())
                .mapToObj(i -> Sql.of("when {} then {}", gates.get(i).removes(), Sql.number(i + 1L)))
                .toList();
        Sql counts = Sql.of("""
                select t.verdict, count(*)
                from (select case {} else 0 end as verdict from {}) t
                where t.verdict <> 0 group by t.verdict""", Sql.join("\n  ", verdicts), from());
        return List.of(new Step.Sift(counts, gates.stream().map(Gate::removal).toList()));
    }

    Optional<Suspects> suspects(String table) {
        if (!(pipeline.input() instanceof Staging staging)) {
            return Optional.empty();
        }
        List<Suspects.Suspect> early = new ArrayList<>();
        Clauses.concat(pipeline.key(), pipeline.latest().stream().toList())
                .forEach(formula -> early.add(new Suspects.Suspect(formula, writer.render(formula.value()), located)));
        List<Suspects.Suspect> late = new ArrayList<>();
        int passed = gates.size() - pipeline.rules().size();
        for (Formula formula : Clauses.concat(pipeline.rules(), outputs)) {
            late.add(new Suspects.Suspect(formula, past(passed++, writer.render(formula.value())), locatedFrom()));
        }
        Predicate<Suspects.Suspect> safe =
                suspect -> !Expressions.canFailWithin(suspect.formula().value());
        early.removeIf(safe);
        late.removeIf(safe);
        List<Sql> setup = prepare().stream()
                .map(step -> ((Step.Execute) step).statement())
                .toList();
        return Optional.of(new Suspects(table, staging.name(), early, setup, late));
    }
}
