package dev.loadstar.internal.query;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.sql.Sql;
import java.util.List;
import java.util.Map;

/**
 * Rows with typed columns, in no order. A column is a {@link Reference} that means one thing in the whole tree. A node has
 * its inputs' columns too, unless it says otherwise, and inside a subquery its expressions may use the outer rows' columns.
 */
public sealed interface Rel {
    /** One row without columns. */
    Rel ONE_ROW = new Rows(List.of(), List.of(List.of()));

    /** A table of the warehouse, with the alias that it would like. */
    record Scan(String table, String alias, List<Reference> columns) implements Rel {}

    /** One or more rows of literals. */
    record Rows(List<Reference> columns, List<List<Expression>> rows) implements Rel {}

    /** Rows that are SQL already: the clauses from FROM on, and each column's value there. */
    record Given(Sql from, Map<Reference, Sql> columns) implements Rel {}

    /** One use of rows that the {@link Select} defines by name. It maps its own columns to theirs. */
    record Shared(String name, Map<Reference, Reference> columns) implements Rel {}

    /** The rows that meet every condition. A condition that can fail sees only the rows that the others let through. */
    record Filter(Rel input, List<Expression> conditions) implements Rel {}

    record Compute(Rel input, Map<Reference, Expression> values) implements Rel {}

    record Join(Kind kind, Rel left, Rel right, List<Expression> on) implements Rel {
        public enum Kind {
            INNER,
            LEFT,
            /** A left join to a table's key, which can be left out if none of its columns is used. */
            LOOKUP,
            FULL,
            /** The left rows that have a partner, and only their columns. The right side may use those. */
            SEMI,
            /** The same for the left rows that have none. */
            ANTI;

            public boolean onlyTests() {
                return this == SEMI || this == ANTI;
            }
        }
    }

    /** Each row with the one row of each subquery, which is a group without keys and may use the row's columns. */
    record Apply(Rel input, List<Group> subqueries) implements Rel {}

    /** All rows of each branch. It has only its own columns. */
    record Union(List<Reference> columns, List<Branch> branches) implements Rel {
        public record Branch(Rel rows, List<Expression> values) {}
    }

    /** A row for each value of the keys, or exactly one if there is no key. It has only its own columns. */
    record Group(Rel input, Map<Reference, Expression> keys, Map<Reference, Aggregate> aggregates) implements Rel {}

    /**
     * Each row with values from the rows around it.
     *
     * @param ties what puts rows in order where a window's own order does not, and that matters
     */
    record Window(Rel input, Map<Reference, WindowCall> calls, List<Expression> ties) implements Rel {}

    /** The first rows in an order. */
    record Limit(Rel input, Order order, long count) implements Rel {}

    static Rel filter(Rel input, List<Expression> conditions) {
        return conditions.isEmpty() ? input : new Filter(input, conditions);
    }

    static Rel compute(Rel input, Map<Reference, Expression> values) {
        return values.isEmpty() ? input : new Compute(input, values);
    }
}
