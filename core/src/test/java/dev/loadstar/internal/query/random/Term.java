package dev.loadstar.internal.query.random;

import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Collectors;

/** An expression's text, and its meaning. */
record Term(String text, Kind kind, Function<Row, Object> meaning) {
    static final Term TRUE = new Term("true", Kind.BOOLEAN, row -> true);

    Object of(Row row) {
        return Kind.plain(meaning.apply(row));
    }

    boolean holds(Row row) {
        return Boolean.TRUE.equals(of(row));
    }

    Term written(String other) {
        return new Term(other, kind, meaning);
    }

    /** NULL if either value is. */
    Term with(String operator, Term other, Kind result, BinaryOperator<Object> operation) {
        return new Term("(" + text + " " + operator + " " + other.text + ")", result, row -> {
            Object left = of(row);
            Object right = other.of(row);
            return left == null || right == null ? null : operation.apply(left, right);
        });
    }

    Term isEqualTo(Term other) {
        return with("=", other, Kind.BOOLEAN, Object::equals);
    }

    Term and(Term other) {
        return connected("and", other, false);
    }

    Term or(Term other) {
        return connected("or", other, true);
    }

    private Term connected(String operator, Term other, Boolean deciding) {
        return new Term("(" + text + " " + operator + " " + other.text + ")", Kind.BOOLEAN, row -> {
            List<Object> both = row.values(List.of(this, other));
            if (both.contains(deciding)) {
                return deciding;
            }
            return both.contains(null) ? null : !deciding;
        });
    }

    Term not() {
        return new Term("(not " + text + ")", Kind.BOOLEAN, row -> of(row) instanceof Boolean truth ? !truth : null);
    }

    Term orElse(Term other) {
        return new Term("coalesce(" + text + ", " + other.text + ")", kind, row -> {
            Object value = of(row);
            return value == null ? other.of(row) : value;
        });
    }

    static String list(List<Term> terms) {
        return terms.stream().map(Term::text).collect(Collectors.joining(", "));
    }
}
