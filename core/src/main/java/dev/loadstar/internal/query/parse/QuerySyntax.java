package dev.loadstar.internal.query.parse;

import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Syntax;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A query as it is written, before its names and types are known. */
public sealed interface QuerySyntax {
    /** The place in the text that a message about it points at. */
    int offset();

    /** Another query with the clauses that go around it. */
    record Whole(List<With> with, QuerySyntax body, List<Sort> order, OptionalLong limit, long skipped, int offset)
            implements QuerySyntax {}

    /** One {@code select} with its own clauses. */
    record Block(
            boolean distinct,
            List<Item> items,
            Optional<From> from,
            Optional<Syntax> where,
            List<Syntax> groupBy,
            Optional<Syntax> having,
            Map<String, WindowSyntax> windows,
            Optional<Syntax> qualify,
            int offset)
            implements QuerySyntax {}

    /** Two or more queries with one operator between them. */
    record Combined(SetOperator operator, List<QuerySyntax> queries, int offset) implements QuerySyntax {}

    record Values(List<List<Syntax>> rows, int offset) implements QuerySyntax {}

    enum SetOperator {
        UNION_ALL,
        UNION,
        INTERSECT,
        EXCEPT;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    record With(Alias alias, QuerySyntax query) {}

    /** The name of some rows, and of their first columns. */
    record Alias(Name name, List<Name> columns) {}

    record Sort(Syntax value, boolean descending, boolean nullsFirst) {}

    /** What a {@code select} lists. */
    sealed interface Item {}

    record Value(Syntax value, Optional<Name> name, int offset) implements Item {}

    record Star(Optional<String> table, int offset) implements Item {}

    /** What follows {@code from}. */
    sealed interface From {}

    record TableName(Name name, Optional<Alias> alias) implements From {}

    record Derived(QuerySyntax query, Optional<Alias> alias) implements From {}

    /** A join that keeps the rows without a partner on one side, on both or on neither. */
    record Joined(From left, From right, boolean keepsLeft, boolean keepsRight, Optional<Syntax> on, List<Name> using)
            implements From {}

    /** A subquery as a value. */
    record Scalar(QuerySyntax query, int offset) implements Syntax.OfQuery {}

    record Exists(QuerySyntax query, int offset) implements Syntax.OfQuery {}

    /** A value, or a {@link Row} of them, before {@code in} and a subquery. */
    record Among(Syntax value, QuerySyntax query, int offset) implements Syntax.OfQuery {}

    record Row(List<Syntax> values, int offset) implements Syntax.OfQuery {}

    record Windowed(Syntax.Invocation call, boolean skipsNulls, WindowSyntax window, int offset)
            implements Syntax.OfQuery {}
}
