package dev.loadstar.internal.query.random;

import dev.loadstar.internal.base.Lists;
import java.util.ArrayList;
import java.util.List;

/** Random queries with columns of given kinds. Their rows come from nested loops, which share nothing with the compiler. */
record Queries(Dice dice) {
    Query of(List<Kind> kinds, Scope scope) {
        return query(kinds, scope, false);
    }

    /** It has one row at most. */
    Query ofOneRow(Kind kind, Scope scope) {
        return query(List.of(kind), scope, true);
    }

    private Query query(List<Kind> kinds, Scope around, boolean ofOneRow) {
        Scope scope = around;
        List<String> with = new ArrayList<>();
        while (dice.adds(Dice.Feature.WITH)) {
            Query named = of(dice.several(1, 4, dice::kind), scope);
            String name = dice.name("w");
            with.add(name + " as (" + named.text() + ")");
            scope = scope.naming(name, named);
        }
        Query body = body(kinds, scope, ofOneRow);
        return with.isEmpty() ? body : body.written("with " + String.join(", ", with) + " " + body.text(), false);
    }

    private Query body(List<Kind> kinds, Scope scope, boolean ofOneRow) {
        if (dice.adds(Dice.Feature.SET_OPERATION)) {
            return ended(combined(kinds, scope), ofOneRow);
        }
        return dice.chance(40) && dice.adds(Dice.Feature.VALUES)
                ? ended(values(kinds, scope), ofOneRow)
                : new Block(dice, kinds, scope, ofOneRow).query();
    }

    private Query ended(Query query, boolean ofOneRow) {
        From all = query.as("", dice.name("t"), query.names());
        Ending ending = Ending.random(
                () -> {
                    int place = dice.between(0, query.kinds().size() - 1);
                    return all.columns()
                            .get(place)
                            .written(dice.pick("" + (place + 1), query.names().get(place)));
                },
                ofOneRow,
                dice);
        return new Query(
                query.text() + ending.text(),
                query.names(),
                query.kinds(),
                outer -> ending.apply(
                        all.rows().apply(outer).stream().sorted(Sort.ascending(all.columns())), all.columns()),
                !ending.order().isEmpty(),
                query.isSimple() && ending.text().isEmpty());
    }

    private Query values(List<Kind> kinds, Scope scope) {
        List<List<Term>> rows = new ArrayList<>();
        rows.add(Lists.map(kinds, kind -> kind.literal(dice)));
        boolean computes = dice.chance(30);
        rows.addAll(dice.several(
                0,
                3,
                () -> Lists.map(kinds, kind -> {
                    if (dice.chance(20)) {
                        return new Term("null", kind, row -> null);
                    }
                    return computes ? new Terms(dice).of(kind, scope) : kind.literal(dice);
                })));
        return new Query(
                "values " + String.join(", ", Lists.map(rows, row -> "(" + Term.list(row) + ")")),
                Lists.generate(kinds.size(), i -> "column" + (i + 1)),
                kinds,
                outer -> Lists.map(rows, outer::values),
                false,
                true);
    }

    /** The operators go from left to right, but {@code intersect} binds more tightly. */
    private Query combined(List<Kind> kinds, Scope scope) {
        Query all = part(kinds, scope);
        for (int i = dice.pick(1, 1, 1, 2, 3); i > 0; i--) {
            String operator = dice.pick("union all", "union all", "union", "except", "intersect");
            List<Kind> alike = Lists.map(kinds, kind -> kind == Kind.DECIMAL && dice.chance(20) ? Kind.INTEGER : kind);
            Query left = operator.equals("intersect") ? bracketed(all) : all;
            Query right = part(alike, scope);
            all = combine(left, operator, dice.chance(10) ? combine(right, "intersect", part(kinds, scope)) : right);
        }
        return all;
    }

    private Query part(List<Kind> kinds, Scope scope) {
        return bracketed(of(kinds, scope));
    }

    private static Query bracketed(Query query) {
        return query.isSimple() ? query : query.written("(" + query.text() + ")", true);
    }

    private static Query combine(Query left, String operator, Query right) {
        return new Query(
                left.text() + " " + operator + " " + right.text(),
                left.names(),
                left.kinds(),
                outer -> {
                    List<List<Object>> first = left.rows().apply(outer);
                    List<List<Object>> second = right.rows().apply(outer);
                    return switch (operator) {
                        case "union all" -> Lists.concat(first, second);
                        case "union" ->
                            Lists.concat(first, second).stream().distinct().toList();
                        default ->
                            first.stream()
                                    .filter(row -> second.contains(row) == operator.equals("intersect"))
                                    .distinct()
                                    .toList();
                    };
                },
                false,
                false);
    }
}
