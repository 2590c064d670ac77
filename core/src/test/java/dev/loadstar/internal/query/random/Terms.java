package dev.loadstar.internal.query.random;

import dev.loadstar.internal.base.Lists;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;

/** Random expressions. Their operators are few, as the random expressions of the model try the rest. */
record Terms(Dice dice) {
    Term any(Scope scope) {
        return of(dice.kind(), scope);
    }

    Term of(Kind kind, Scope scope) {
        if (scope.takesWindows() && dice.adds(Dice.Feature.WINDOW)) {
            return new WindowTerms(dice, scope.windows(false)).of(kind);
        }
        if (scope.takesSubqueries() && dice.chance(50) && dice.adds(Dice.Feature.SUBQUERY)) {
            return kind == Kind.BOOLEAN && dice.chance(80) ? test(scope) : scalar(kind, scope);
        }
        if (scope.ungrouped().isPresent() && dice.chance(55)) {
            return aggregate(kind, scope);
        }
        return dice.chance(18) ? computed(kind, scope) : leaf(kind, scope);
    }

    Term aggregate(Kind kind, Scope scope) {
        Aggregation aggregation = Aggregation.random(kind, scope.ungrouped().orElseThrow(), dice);
        return aggregation.over("", Row::group);
    }

    /** Never a literal, which {@code group by} and {@code order by} would take for a position. */
    Term key(Scope scope) {
        if (!scope.own().isEmpty() && dice.chance(70)) {
            return dice.chance(50)
                    ? dice.among(scope.own().subList(0, Math.min(3, scope.own().size())))
                    : dice.among(scope.own());
        }
        return computed(dice.kind(), scope);
    }

    private Term leaf(Kind kind, Scope scope) {
        List<Term> own = Lists.filter(scope.own(), term -> term.kind() == kind);
        List<Term> outer = Lists.filter(scope.outer(), term -> term.kind() == kind);
        if (!outer.isEmpty() && dice.chance(own.isEmpty() ? 80 : 20)) {
            return dice.among(outer);
        }
        if (!own.isEmpty() && dice.chance(93)) {
            return dice.among(own);
        }
        return dice.chance(15) ? new Term("cast(null as " + kind.type() + ")", kind, row -> null) : kind.literal(dice);
    }

    private Term computed(Kind kind, Scope scope) {
        if (kind == Kind.BOOLEAN) {
            return condition(scope);
        }
        Term first = of(kind, scope);
        Term second = dice.chance(50) ? kind.literal(dice) : of(kind, scope);
        if (kind.isSummed() && dice.chance(40)) {
            return first.with("-", second, kind, (one, other) -> ((BigDecimal) one).subtract((BigDecimal) other));
        }
        if (kind == Kind.TEXT && dice.chance(30)) {
            return first.orElse(kind.literal(dice))
                    .with("||", kind.literal(dice), kind, (one, other) -> one + (String) other);
        }
        if (dice.chance(50)) {
            return first.orElse(second);
        }
        Term when = condition(scope);
        return new Term(
                "case when " + when.text() + " then " + first.text() + " else " + second.text() + " end",
                kind,
                row -> when.holds(row) ? first.of(row) : second.of(row));
    }

    Term condition(Scope scope) {
        if (scope.takesSubqueries() && dice.adds(Dice.Feature.SUBQUERY)) {
            return test(scope);
        }
        return switch (dice.between(0, 13)) {
            case 0 -> condition(scope).and(condition(scope));
            case 1, 2 -> condition(scope).or(condition(scope));
            case 3 -> condition(scope).not();
            case 4 -> {
                Term value = any(scope);
                boolean wanted = dice.chance(30);
                yield new Term(
                        "(" + value.text() + (wanted ? " is null)" : " is not null)"),
                        Kind.BOOLEAN,
                        row -> (value.of(row) == null) == wanted);
            }
            default -> {
                Kind kind = !scope.own().isEmpty() && dice.chance(70)
                        ? dice.among(scope.own()).kind()
                        : dice.kind();
                yield compared(of(kind, scope), dice.chance(50) ? kind.literal(dice) : of(comparable(kind), scope));
            }
        };
    }

    /** A condition between a column of each of two sides, most often that they are equal. */
    Term link(List<Term> left, List<Term> right, Scope otherwise) {
        if (left.isEmpty()) {
            return condition(otherwise);
        }
        Term one = key(otherwise.over(left).withoutSubqueries());
        Kind kind = comparable(one.kind());
        List<Term> others = Lists.filter(right, term -> term.kind() == kind);
        if (others.isEmpty()) {
            return condition(otherwise);
        }
        return dice.chance(55) ? one.isEqualTo(dice.among(others)) : compared(one, dice.among(others));
    }

    private Kind comparable(Kind kind) {
        return kind.type().isNumber() && dice.chance(20) ? dice.pick(Kind.INTEGER, Kind.DECIMAL, Kind.DOUBLE) : kind;
    }

    Term compared(Term left, Term right) {
        String operator = dice.pick("=", "<>", "<>", "<", "<=", ">", ">=", "is distinct from", "is not distinct from");
        if (operator.startsWith("is")) {
            return new Term(
                    "(" + left.text() + " " + operator + " " + right.text() + ")",
                    Kind.BOOLEAN,
                    row -> Objects.equals(left.of(row), right.of(row)) == operator.contains("not"));
        }
        return left.with(operator, right, Kind.BOOLEAN, (one, other) -> {
            int order = Kind.compare(one, other);
            return operator.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
        });
    }

    private Term scalar(Kind kind, Scope scope) {
        Query query = new Queries(dice).ofOneRow(kind, scope.inner());
        return new Term("(" + query.text() + ")", kind, row -> {
            List<List<Object>> rows = query.rows().apply(row);
            return rows.isEmpty() ? null : rows.get(0).get(0);
        });
    }

    private Term test(Scope scope) {
        Term test = dice.chance(40) ? exists(scope) : among(List.of(any(scope)), scope);
        return dice.chance(45)
                ? test.not().written(test.text().startsWith("exists") ? "(not " + test.text() + ")" : negated(test))
                : test;
    }

    private String negated(Term among) {
        // Only the outermost `in` has no bracket open before it but the term's own.
        String text = among.text();
        int at = 0;
        for (int depth = 0; depth != 1 || !text.startsWith(" in (", at); at++) {
            depth += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
        }
        return text.substring(0, at) + " not" + text.substring(at);
    }

    private Term exists(Scope scope) {
        Query query = new Queries(dice).of(List.of(dice.kind()), scope.inner());
        return new Term(
                "exists (" + query.text() + ")",
                Kind.BOOLEAN,
                row -> !query.rows().apply(row).isEmpty());
    }

    /** Of several values, it tells only whether it is true. */
    Term among(List<Term> values, Scope scope) {
        Query query = new Queries(dice).of(Lists.map(values, value -> comparable(value.kind())), scope.inner());
        return new Term("((" + Term.list(values) + ") in (" + query.text() + "))", Kind.BOOLEAN, row -> {
            List<Object> wanted = row.values(values);
            List<List<Object>> rows = query.rows().apply(row);
            if (rows.isEmpty()) {
                return false;
            }
            if (wanted.contains(null)) {
                return null;
            }
            if (rows.contains(wanted)) {
                return true;
            }
            return rows.stream().anyMatch(found -> found.get(0) == null) ? null : false;
        });
    }
}
