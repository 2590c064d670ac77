package dev.loadstar.internal.query.random;

import dev.loadstar.internal.base.Lists;
import java.util.List;
import java.util.stream.IntStream;

/** Random {@code from} clauses. */
record Joins(Dice dice, Scope scope) {
    From from() {
        return joined(table());
    }

    From joined(From first) {
        From all = first;
        while (dice.adds(Dice.Feature.JOIN)) {
            if (dice.chance(10)) {
                // A comma binds less tightly than a join, so the joins after it cannot use what is before it.
                return all.join(", ", from(), "", Term.TRUE, dice);
            }
            all = join(all, dice.chance(20) ? bracketed(join(table(), table())) : table());
        }
        return all;
    }

    private static From bracketed(From join) {
        return new From("(" + join.text() + ")", join.columns(), join.rows());
    }

    private String kindOfJoin() {
        return dice.pick(" join ", " inner join ", " left join ", " left outer join ", " right join ", " full join ");
    }

    private From join(From left, From right) {
        if (dice.chance(8)) {
            return left.join(" cross join ", right, "", Term.TRUE, dice);
        }
        String join = kindOfJoin();
        boolean isInner = join.equals(" join ") || join.contains("inner");
        Terms terms = new Terms(dice);
        Scope both = scope.over(Lists.concat(left.columns(), right.columns()));
        Scope allowed = isInner ? both : both.withoutSubqueries();
        Term on = dice.chance(80) ? terms.link(left.columns(), right.columns(), allowed) : terms.condition(allowed);
        if (dice.chance(40)) {
            Term more = dice.chance(60)
                    ? terms.condition(scope.over(dice.pick(left, right).columns()))
                    : terms.link(right.columns(), left.columns(), allowed);
            on = dice.chance(75) ? on.and(more) : on.or(more);
        }
        return left.join(join, right, " on " + on.text(), on, dice);
    }

    private From table() {
        if (dice.chance(25) && dice.adds(Dice.Feature.JOIN)) {
            return bracketed(using());
        }
        if (dice.adds(Dice.Feature.DERIVED)) {
            return derived(new Queries(dice).of(dice.several(1, 4, dice::kind), scope), dice.name("t"));
        }
        List<String> given = Lists.filter(scope.tables().keySet(), name -> !RandomTables.NAMES.contains(name));
        String name = !given.isEmpty() && dice.chance(70) ? dice.among(given) : stored();
        Query table = scope.tables().get(name);
        String alias = dice.name("t");
        return table.as(name + " " + alias, alias, table.names());
    }

    private String stored() {
        return dice.chance(5) ? "nothing" : dice.pick("many", "many", "few", "few", "twice");
    }

    From derived(Query query, String alias) {
        return query.as("(" + query.text() + ") " + alias, alias, query.names());
    }

    /** Both sides get the same names for their first columns, which the join then has once more, ahead of the others. */
    private From using() {
        List<String> names = dice.several(1, 2, () -> dice.name("u"));
        From left = renamed(names);
        From right = renamed(names);
        List<Term> merged = Lists.generate(
                names.size(),
                i -> left.columns().get(i).orElse(right.columns().get(i)).written(names.get(i)));
        Term on = IntStream.range(0, names.size())
                .mapToObj(i -> left.columns().get(i).isEqualTo(right.columns().get(i)))
                .reduce(Term.TRUE, Term::and);
        From join = left.join(kindOfJoin(), right, " using (" + String.join(", ", names) + ")", on, dice);
        return new From(join.text(), Lists.concat(merged, join.columns()), join.rows());
    }

    private From renamed(List<String> first) {
        boolean isDerived = dice.adds(Dice.Feature.DERIVED);
        Query table = isDerived
                ? new Queries(dice).of(List.of(Kind.INTEGER, Kind.TEXT, dice.kind()), scope)
                : scope.tables().get(stored());
        String alias = dice.name("t");
        return table.as(
                (isDerived ? "(" + table.text() + ")" : table.text()) + " as " + alias + " (" + String.join(", ", first)
                        + ")",
                alias,
                Lists.concat(
                        first, table.names().subList(first.size(), table.names().size())));
    }
}
