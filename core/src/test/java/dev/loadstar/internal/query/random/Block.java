package dev.loadstar.internal.query.random;

import dev.loadstar.internal.base.Lists;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** One random {@code select}, with its clauses applied in SQL's order. */
final class Block {
    private final Dice dice;
    private final Terms terms;
    private final List<Kind> kinds;
    private final From from;
    private final Optional<Term> where;
    private final boolean isGrouped;
    private final List<Term> keys;
    private final Optional<Term> having;
    private final List<Term> items;
    private final List<String> names;
    private final String listed;
    private final Optional<Term> qualify;
    private final boolean isDistinct;
    private final Ending ending;

    Block(Dice dice, List<Kind> kinds, Scope around, boolean ofOneRow) {
        this.dice = dice;
        this.kinds = kinds;
        terms = new Terms(dice);
        Joins joins = new Joins(dice, around);
        boolean isTotal = ofOneRow && dice.chance(55);
        Optional<Query> starred = !isTotal && dice.chance(25) && dice.adds(Dice.Feature.DERIVED)
                ? Optional.of(new Queries(dice).of(kinds, around))
                : Optional.empty();
        String alias = dice.name("t");
        from = starred.map(query -> joins.joined(joins.derived(query, alias)))
                .orElseGet(() -> dice.chance(3) ? From.NOTHING : joins.from());
        Scope rows = around.over(from.columns());
        where = where(rows);
        isGrouped = isTotal || (starred.isEmpty() && dice.adds(Dice.Feature.GROUP));
        keys = isGrouped && !isTotal
                ? dice.several(dice.pick(0, 1, 1), 2, () -> terms.key(rows.withoutSubqueries()))
                : List.of();
        Scope groups = isGrouped ? rows.groupedBy(keys) : rows;
        having = isGrouped && dice.chance(25) ? Optional.of(terms.condition(groups)) : Optional.empty();
        Scope result = groups.windows(true);
        if (starred.isPresent()) {
            items = from.columns().subList(0, kinds.size());
            names = starred.get().names();
            listed = items.size() == from.columns().size() ? "*" : alias + ".*";
        } else {
            // Without keys, it takes an aggregate to make the rows a group.
            items = Lists.generate(
                    kinds.size(),
                    i -> i == 0 && isGrouped && keys.isEmpty()
                            ? terms.aggregate(kinds.get(i), groups)
                            : terms.of(kinds.get(i), result));
            names = Lists.map(items, any -> dice.name("c"));
            listed = String.join(
                    ", ", Lists.generate(items.size(), i -> items.get(i).text() + " as " + names.get(i)));
        }
        qualify = dice.chance(25) && dice.adds(Dice.Feature.WINDOW)
                ? Optional.of(qualify(groups, starred.isEmpty()))
                : Optional.empty();
        isDistinct = dice.chance(50) && dice.adds(Dice.Feature.DISTINCT);
        ending = Ending.random(
                () -> isDistinct || dice.chance(50) ? item(starred.isEmpty() && dice.chance(50)) : terms.key(result),
                ofOneRow && !isTotal,
                dice);
    }

    private Optional<Term> where(Scope rows) {
        List<Term> parts = new ArrayList<>();
        if (!rows.outer().isEmpty() && dice.chance(65)) {
            parts.add(terms.link(rows.own(), rows.outer(), rows));
        }
        if (dice.chance(40)) {
            parts.add(terms.condition(rows));
        }
        if (dice.chance(8) && dice.adds(Dice.Feature.SUBQUERY)) {
            parts.add(terms.among(List.of(terms.any(rows), terms.any(rows)), rows));
        }
        return parts.stream().reduce(Term::and);
    }

    private Term qualify(Scope groups, boolean hasAliases) {
        Term value = hasAliases && dice.chance(25) ? item(true) : new WindowTerms(dice, groups).of(dice.kind());
        return terms.compared(value, value.kind().literal(dice));
    }

    private Term item(boolean byName) {
        int place = dice.between(0, items.size() - 1);
        return items.get(place).written(byName ? names.get(place) : "" + (place + 1));
    }

    Query query() {
        String text = "select " + (isDistinct ? "distinct " : "") + listed
                + (from.text().isEmpty() ? "" : " from " + from.text()) + clause("where", where)
                + (keys.isEmpty() ? "" : " group by " + Term.list(keys)) + clause("having", having)
                + clause("qualify", qualify) + ending.text();
        return new Query(
                text,
                names,
                kinds,
                this::rows,
                !ending.order().isEmpty(),
                ending.text().isEmpty());
    }

    private static String clause(String keyword, Optional<Term> condition) {
        return condition.map(term -> " " + keyword + " " + term.text()).orElse("");
    }

    private List<List<Object>> rows(Row outer) {
        List<Row> all = from.rows().apply(outer);
        dice.work(1 + 5 * all.size());
        List<Row> kept = Lists.filter(all, where.orElse(Term.TRUE)::holds);
        List<Term> ties = isGrouped ? keys : from.columns();
        List<Row> input = (isGrouped ? groups(kept, outer) : kept)
                .stream()
                        .filter(having.orElse(Term.TRUE)::holds)
                        .sorted(Sort.ascending(ties))
                        .toList();
        List<Row> rows = Lists.filter(Row.placed(input), qualify.orElse(Term.TRUE)::holds);
        if (isDistinct) {
            Set<List<Object>> seen = new HashSet<>();
            return ending.apply(
                    Lists.filter(rows, row -> seen.add(row.values(items))).stream()
                            .sorted(Sort.ascending(items)),
                    items);
        }
        // Rows that are the same in the input can differ in their windows.
        return ending.apply(rows.stream().sorted(Sort.ascending(Lists.concat(ties, items))), items);
    }

    private List<Row> groups(List<Row> rows, Row outer) {
        if (keys.isEmpty()) {
            return List.of(outer.standingFor(rows));
        }
        return Lists.map(
                rows.stream()
                        .collect(Collectors.groupingBy(row -> row.values(keys)))
                        .values(),
                group -> group.get(0).standingFor(group));
    }
}
