package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.Removal;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.stream.IntStream;

/** The tests that remove a row, in order. Nothing behind a gate is computed for a row that it removes. */
public final class RowFilters {
    private record Gate(Removal removal, Sql removes, Sql keeps, boolean mayFail) {}

    private final SqlContext writer;
    private final List<Gate> gates;

    RowFilters(SqlContext writer) {
        this(writer, List.of());
    }

    private RowFilters(SqlContext writer, List<Gate> gates) {
        this.writer = writer;
        this.gates = gates;
    }

    /** These gates, and then one more, whose condition is never NULL. */
    RowFilters then(Removal removal, Sql removes) {
        return then(new Gate(removal, removes, Sql.of("not ({})", removes), false));
    }

    RowFilters then(Formula rule) {
        Sql holds = writer.render(rule.value());
        return then(new Gate(
                new Removal.Filtered(rule.name()),
                Sql.of("not coalesce({}, {})", holds, writer.literal(false, Type.BOOLEAN)),
                holds,
                Expressions.canFailWithin(rule.value())));
    }

    private RowFilters then(Gate gate) {
        return new RowFilters(writer, Lists.concat(gates, List.of(gate)));
    }

    /** These gates, less one that is known to remove nothing. */
    RowFilters without(Removal removal) {
        return new RowFilters(
                writer,
                gates.stream().filter(gate -> !gate.removal().equals(removal)).toList());
    }

    /** Whether a row passes them all. */
    public Sql passed() {
        // Engines reorder AND as they like, which is fastest, and safe only if no rule can fail.
        return gates.stream().anyMatch(Gate::mayFail)
                ? writer.dialect().unsplitFilter(behind(writer.literal(true, Type.BOOLEAN)))
                : Clauses.all(gates.stream().map(Gate::keeps).toList());
    }

    /** An expression for a join or a filter, where the engine might otherwise compute it for a removed row. */
    Sql guard(Expression expression) {
        Sql value = writer.render(expression);
        return Expressions.canFailWithin(expression) ? behind(value) : value;
    }

    List<Sql> guard(List<Formula> formulas) {
        return formulas.stream().map(formula -> guard(formula.value())).toList();
    }

    private Sql behind(Sql value) {
        List<Sql> removed = gates.stream()
                .map(gate -> Sql.of("when {} then null", gate.removes()))
                .toList();
        return removed.isEmpty() ? value : Sql.of("(case {} else {} end)", Sql.join(" ", removed), value);
    }

    /** The name of the rule that removes a row, or NULL. */
    Sql failedRule() {
        Sql none = writer.literal(null, Type.TEXT);
        List<Sql> verdicts = gates.stream()
                .map(gate -> Sql.of(
                        "when {} then {}",
                        gate.removes(),
                        gate.removal() instanceof Removal.Filtered filtered ? writer.text(filtered.rule()) : none))
                .toList();
        return verdicts.isEmpty() ? none : Sql.of("case {} end", Sql.join(" ", verdicts));
    }

    /** Counts every removal in one scan. */
    List<Step> sift(Sql from) {
        if (gates.isEmpty()) {
            return List.of();
        }
        List<Sql> verdicts = IntStream.range(0, gates.size())
                .mapToObj(i -> Sql.of("when {} then {}", gates.get(i).removes(), Sql.number(i + 1L)))
                .toList();
        Sql counts = Sql.of("""
                select t.verdict, count(*)
                from (select case {} else 0 end as verdict from {}) t
                where t.verdict <> 0 group by t.verdict""", Sql.join("\n  ", verdicts), from);
        return List.of(
                new Count.Removals(counts, gates.stream().map(Gate::removal).toList()));
    }
}
