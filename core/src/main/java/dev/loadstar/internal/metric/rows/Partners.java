package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.MetricMistake;
import dev.loadstar.internal.metric.role.RoleStep;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The groups that a fact's rows reach beyond bridges. They are found and made distinct before the fact is joined to them, so
 * a row counts once in each group, however many of its partners lead there or pass a condition.
 */
final class Partners {
    /**
     * What one join adds to the fact's rows.
     *
     * @param inputs by the fact's side of the join, the column of {@code start} that equals it
     * @param start the distinct rows from which the crossings set out
     */
    private record Branch(List<Expression> values, Map<Expression, Reference> inputs, Rel start) {}

    private final FactScope fact;
    private final Parts parts;
    private final List<Expression> where;
    private final Map<Expression, Reference> outputs = new LinkedHashMap<>();
    private final Optional<String> allocated;
    private final List<Branch> branches = new ArrayList<>();

    /** Takes groups, conditions and columns, of which it keeps those that cross a bridge. */
    Partners(
            FactScope fact,
            Parts parts,
            List<Expression> groups,
            List<Expression> where,
            Collection<Reference> read,
            Optional<String> allocated) {
        this.fact = fact;
        this.parts = parts;
        this.where = Lists.filter(where, fact::crosses);
        this.allocated = allocated;
        Lists.filter(read, fact::crosses).forEach(column -> outputs.put(column, column));
        Lists.filter(groups, fact::crosses)
                .forEach(group -> outputs.computeIfAbsent(group, any -> parts.column("reached", group.type())));
        List<Expression> all = Lists.concat(List.copyOf(outputs.keySet()), this.where);
        if (all.stream()
                .allMatch(value -> firstCrossings(List.of(value)).size() == 1
                        && Expressions.references(value).stream().allMatch(fact::crosses))) {
            firstCrossings(all)
                    .forEach(step -> branches.add(fromMembers(
                            step,
                            Lists.filter(
                                    all, value -> firstCrossings(List.of(value)).contains(step)))));
        } else {
            branches.add(fromRows(all));
        }
    }

    private List<RoleStep> firstCrossings(List<Expression> values) {
        return Rels.used(values).stream()
                .flatMap(column -> fact.stepsTo(column).stream()
                        .filter(step -> step.crossing().isPresent())
                        .limit(1))
                .distinct()
                .toList();
    }

    private Branch fromMembers(RoleStep step, List<Expression> values) {
        Reference key = Joins.before(step).get(0);
        Reference pointer = fact.stepsTo(key).stream()
                .reduce((outer, inner) -> inner)
                .map(RoleStep::pointer)
                .orElse(key);
        return new Branch(
                values,
                Map.of(pointer, key),
                Joins.scan(step.crossing().orElseThrow().near(), step.from()));
    }

    /** Where a value mixes both sides of a bridge, or two bridges, only the fact knows which of them meet. */
    private Branch fromRows(List<Expression> values) {
        List<Reference> mixed = Lists.filter(Rels.used(values), column -> !fact.crosses(column));
        List<RoleStep> crossings = firstCrossings(values);
        Set<Reference> needed = Rels.used(Lists.concat(mixed, Lists.flatMap(crossings, Joins::before)));
        Map<Expression, Reference> inputs = Maps.by(
                Lists.concat(
                        mixed, Lists.map(crossings, step -> Joins.before(step).get(0))),
                column -> column);
        return new Branch(values, inputs, new Rel.Group(Joins.ofFact(fact, needed), Joins.keys(needed), Map.of()));
    }

    /** The columns that the fact's rows must have for some values. */
    List<Expression> needs(List<Expression> values) {
        Set<Reference> own =
                Rels.used(Lists.filter(values, value -> !where.contains(value) && !outputs.containsKey(value)));
        return Lists.concat(
                Lists.filter(own, column -> !fact.crosses(column)),
                Lists.flatMap(branches, branch -> List.copyOf(branch.inputs().keySet())));
    }

    /** A group's value, once the rows are {@link #joined}. */
    Expression valueOf(Expression group) {
        return outputs.containsKey(group) ? Maps.get(outputs, group) : group;
    }

    /** The rows that have a partner which passes the conditions, once for each group. */
    Rel joined(Rel facts) {
        Optional<RoleStep> weighed = weighed();
        Rel rows = facts;
        for (Branch branch : branches) {
            rows = join(rows, branch, weighed.filter(firstCrossings(branch.values())::contains));
        }
        return allocated.isPresent() && weighed.isEmpty()
                ? new Rel.Compute(rows, Map.of(Measure.Bridged.WEIGHT, new Expression.Literal(1.0, Type.DOUBLE)))
                : rows;
    }

    private Optional<RoleStep> weighed() {
        List<Expression> all = Lists.flatMap(branches, Branch::values);
        List<RoleStep> steps = Lists.filter(
                fact.stepsTo(all),
                step -> allocated.isPresent()
                        && step.crossing()
                                .map(crossing -> crossing.bridge().name())
                                .equals(allocated));
        if (steps.size() > 1 || !firstCrossings(all).containsAll(steps)) {
            String path = steps.get(steps.size() - 1).path();
            throw new MetricMistake(
                    Word.asked(path),
                    "a metric with `allocate` shares out each row over " + allocated.orElseThrow()
                            + " once, so it cannot follow " + Values.show(path)
                            + ", which comes after another bridge or crosses that one again.");
        }
        return steps.stream().findFirst();
    }

    private Rel join(Rel facts, Branch branch, Optional<RoleStep> weighed) {
        List<RoleStep> steps = Lists.filter(fact.stepsTo(branch.values()), step -> fact.crosses(step.surrogate()));
        Rel pairs =
                Rel.filter(Joins.along(branch.start(), steps, weighed), Lists.filter(where, branch.values()::contains));
        Map<Reference, Expression> keys = new LinkedHashMap<>();
        List<Expression> on = new ArrayList<>();
        branch.inputs().forEach((ofFact, own) -> {
            Reference column = parts.like(own);
            keys.put(column, own);
            on.add(isSurrogate(own) ? Logic.equal(ofFact, column) : Logic.same(ofFact, column));
        });
        Maps.filterKeys(outputs, branch.values()::contains).forEach((value, column) -> keys.put(column, value));
        return Joins.inner(
                facts,
                weighed.map(step -> withWeights(pairs, keys, step)).orElse(new Rel.Group(pairs, keys, Map.of())),
                on);
    }

    private boolean isSurrogate(Reference column) {
        Table table = fact.tableOf(column);
        return table.kind() == Table.Kind.DIMENSION && table.primaryKey().contains(column.column());
    }

    /** A later bridge may repeat a pair, whose share still counts once. A member without a partner keeps all of its weight. */
    private Rel withWeights(Rel pairs, Map<Reference, Expression> keys, RoleStep step) {
        List<Reference> pair = List.of(
                Joins.inBridge(step, Table.BATCH.name()), Joins.inBridge(step, Table.ROW.name()), Joins.share(step));
        Rel once = new Rel.Group(pairs, Maps.concat(keys, Joins.keys(pair)), Map.of());
        Aggregate weight = (Aggregate) Snippet.compile("sum(coalesce(share, 1))", Map.of("share", Joins.share(step)));
        return new Rel.Group(once, Joins.keys(keys.keySet()), Map.of(Measure.Bridged.WEIGHT, weight));
    }
}
