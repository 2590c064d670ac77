package dev.loadstar.internal.query.parse;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Syntax;
import dev.loadstar.internal.expression.Token;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.parse.QuerySyntax.Alias;
import dev.loadstar.internal.query.parse.QuerySyntax.From;
import dev.loadstar.internal.query.parse.QuerySyntax.Item;
import dev.loadstar.internal.query.parse.QuerySyntax.SetOperator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Reads a query whose comments have been blanked out. */
public final class QueryParser extends ValueParser {
    private static final int MOST_SELECTS = 1000;
    private static final int MOST_TABLES = 500;
    private static final int MOST_NAMED = 200;
    private static final int MOST_OPERATORS = 20;

    /** The names that {@code with} has given around this place. */
    private final List<String> given = new ArrayList<>();

    private final List<Name> read = new ArrayList<>();
    private int selects;
    private int tables;
    private int named;

    private QueryParser(String text) {
        super(text.stripTrailing().endsWith(";") ? text.substring(0, text.lastIndexOf(';')) : text);
    }

    /**
     * Parses one whole query, which may end in a semicolon.
     *
     * @throws ExpressionMistake if the text is not one
     */
    public static QuerySyntax read(String text) {
        return new QueryParser(text).whole();
    }

    /** The tables that a query names, for a caller who cannot yet say what columns they have. */
    public static List<Name> tablesIn(String text) {
        QueryParser parser = new QueryParser(text);
        parser.whole();
        return parser.read;
    }

    private QuerySyntax whole() {
        if (!startsQuery(0) && (ahead(1).is(".") || ahead(1).is("/"))) {
            throw expected("'select'", " To read the query from a file, write `file` in place of `select`.");
        }
        QuerySyntax query = query();
        if (peek().kind() != Token.Kind.END) {
            throw expected(
                    "the next clause, or the end of the query",
                    peek().is("fetch") ? " Write 'limit n'." : " Is a comma or an operator missing?");
        }
        return query;
    }

    @Override
    QuerySyntax query() {
        int offset = peek().offset();
        int around = given.size();
        List<QuerySyntax.With> with = accept("with") ? commas(this::with) : List.of();
        QuerySyntax body = combined();
        List<QuerySyntax.Sort> order = clause("order", this::sort);
        OptionalLong limit = accept("limit") ? OptionalLong.of(rowCount()) : OptionalLong.empty();
        long skipped = accept("offset") ? rowCount() : 0;
        given.subList(around, given.size()).clear();
        return new QuerySyntax.Whole(with, body, order, limit, skipped, offset);
    }

    private QuerySyntax.With with() {
        if (peek().is("recursive") && isName(ahead(1))) {
            throw new ExpressionMistake(
                    peek().offset(), "There is no 'with recursive'. Write such a query in the engine's own `sql`.");
        }
        requireAtMost(++named, MOST_NAMED, "queries under 'with'");
        if (peek().is("select")) {
            throw expected("the name of a query", " Remove the comma after the last one.");
        }
        Alias alias = new Alias(name("a query"), columnNames());
        expect("as");
        QuerySyntax query = bracketedQuery();
        given.add(alias.name().name());
        return new QuerySyntax.With(alias, query);
    }

    private long rowCount() {
        if (peek().kind() != Token.Kind.NUMBER || !peek().text().matches("[0-9]{1,9}")) {
            throw expected("a whole number of up to nine digits", "");
        }
        return Long.parseLong(take().text());
    }

    /** A run of one operator is one node, so that a long union is not a deep one. */
    private QuerySyntax combined() {
        QuerySyntax left = intersection();
        for (int runs = 1; setOperator().isPresent(); runs++) {
            requireAtMost(runs, MOST_OPERATORS, "changes between 'union', 'union all' and 'except'");
            SetOperator operator = setOperator().orElseThrow();
            int offset = peek().offset();
            List<QuerySyntax> queries = new ArrayList<>(List.of(left));
            while (setOperator().equals(Optional.of(operator))) {
                takeOperator();
                queries.add(intersection());
            }
            left = new QuerySyntax.Combined(operator, queries, offset);
        }
        return left;
    }

    private Optional<SetOperator> setOperator() {
        if (peek().is("union")) {
            return Optional.of(ahead(1).is("all") ? SetOperator.UNION_ALL : SetOperator.UNION);
        }
        return Optional.of(SetOperator.EXCEPT).filter(any -> peek().is("except"));
    }

    private void takeOperator() {
        Token operator = take();
        if (!accept("distinct") && accept("all") && !operator.is("union")) {
            throw new ExpressionMistake(
                    operator.offset(),
                    "Only 'union' takes 'all'. To count equal rows apart, number them on both sides with row_number().");
        }
        refuse("by name", "List the columns in the same order on both sides.");
    }

    private QuerySyntax intersection() {
        List<QuerySyntax> queries = new ArrayList<>(List.of(term()));
        int offset = peek().offset();
        while (peek().is("intersect")) {
            takeOperator();
            queries.add(term());
        }
        return queries.size() == 1 ? queries.get(0) : new QuerySyntax.Combined(SetOperator.INTERSECT, queries, offset);
    }

    private QuerySyntax term() {
        if (peek().is("(")) {
            return bracketedQuery();
        }
        int offset = peek().offset();
        requireAtMost(++selects, MOST_SELECTS, "selects");
        if (accept("values")) {
            return new QuerySyntax.Values(
                    commas(() -> {
                        expect("(");
                        return list();
                    }),
                    offset);
        }
        if (!accept("select")) {
            throw expected(
                    "'select'",
                    isName(peek()) && ahead(1).is("as") ? " Put a comma between the queries under 'with'." : "");
        }
        boolean distinct = !accept("all") && accept("distinct");
        if (distinct && peek().is("on")) {
            throw new ExpressionMistake(
                    peek().offset(),
                    "There is no 'distinct on'. Write qualify row_number() over (partition by ... order by ...) = 1.");
        }
        List<Item> items = commas(this::item);
        Optional<From> from = accept("from") ? Optional.of(from()) : Optional.empty();
        Optional<Syntax> where = condition("where");
        refuse("group by all", "List the values to group by, or their positions.");
        List<Syntax> groupBy = clause("group", this::expression);
        Optional<Syntax> having = condition("having");
        Map<String, WindowSyntax> windows = windows();
        Optional<Syntax> qualify = condition("qualify");
        return new QuerySyntax.Block(
                distinct,
                items,
                from,
                where,
                groupBy,
                having,
                windows.isEmpty() ? windows() : windows,
                qualify,
                offset);
    }

    private Optional<Syntax> condition(String keyword) {
        return accept(keyword) ? Optional.of(expression()) : Optional.empty();
    }

    private Map<String, WindowSyntax> windows() {
        Map<String, WindowSyntax> windows = new LinkedHashMap<>();
        for (boolean more = accept("window"); more; more = accept(",")) {
            Name name = name("a window");
            expect("as");
            if (windows.put(name.name(), window()) != null) {
                throw new ExpressionMistake(
                        name.offset(), "Two windows are named " + Values.show(name.name()) + ". Rename one.");
            }
        }
        return windows;
    }

    private Item item() {
        int offset = peek().offset();
        if (accept("*")) {
            return star(Optional.empty(), offset);
        }
        if (ahead(1).is(".") && ahead(2).is("*")) {
            String table = name("a table").name();
            take();
            take();
            return star(Optional.of(table), offset);
        }
        Syntax value = expression();
        refuse("at time zone", "Timestamps are in the model's `timezone`.");
        boolean announced = accept("as");
        boolean hasName = announced ? peek().kind() == Token.Kind.WORD || isName(peek()) : isName(peek());
        if (announced && !hasName) {
            throw expected("the column's name", " Put a name in double quotes, not single ones.");
        }
        return new QuerySyntax.Value(value, hasName ? Optional.of(nameOf(take())) : Optional.empty(), offset);
    }

    private Item star(Optional<String> table, int offset) {
        Stream.of("exclude", "replace", "rename").forEach(word -> refuse(word, "List the columns in place of the *."));
        if (!startsQuery(2)) {
            refuse("except (", "List the columns in place of the *.");
        }
        return new QuerySyntax.Star(table, offset);
    }

    private From from() {
        From all = joins();
        while (accept(",")) {
            all = new QuerySyntax.Joined(all, joins(), false, false, Optional.empty(), List.of());
        }
        return all;
    }

    private From joins() {
        From left = table();
        while (Stream.of("join", "inner", "left", "right", "full", "cross", "natural")
                .anyMatch(peek()::is)) {
            left = join(left);
        }
        return left;
    }

    private From join(From left) {
        Token kind = take();
        if (kind.is("natural")) {
            throw new ExpressionMistake(
                    kind.offset(),
                    "There is no 'natural' join, as a source's new column would change it. Name the columns with 'using (...)'.");
        }
        boolean keepsLeft = kind.is("left") || kind.is("full");
        boolean keepsRight = kind.is("right") || kind.is("full");
        if (keepsLeft || keepsRight) {
            accept("outer");
        }
        if (!kind.is("join")) {
            expect("join");
        }
        From right = table();
        Optional<Syntax> on = kind.is("cross") ? Optional.empty() : condition("on");
        List<Name> using = !kind.is("cross") && on.isEmpty() && accept("using") ? columnNames() : List.of();
        if (!kind.is("cross") && on.isEmpty() && using.isEmpty()) {
            throw expected("'on' or 'using (...)'", " For every pair of rows, write 'cross join'.");
        }
        return new QuerySyntax.Joined(left, right, keepsLeft, keepsRight, on, using);
    }

    private From table() {
        requireAtMost(++tables, MOST_TABLES, "tables");
        if (opensQuery()) {
            return new QuerySyntax.Derived(bracketedQuery(), alias());
        }
        if (accept("(")) {
            From inner = nested(this::joins);
            expect(")");
            return inner;
        }
        // A source may have any name, such as `order` or `group`.
        Name name = peek().kind() == Token.Kind.WORD && !peek().is("select") && !peek().is("where")
                ? nameOf(take())
                : name("a table");
        if (peek().is("(")) {
            throw new ExpressionMistake(
                    name.offset(),
                    "There is no " + Values.show(name.name())
                            + " after 'from', only tables, subqueries and 'values'. Write such a query in the engine's own `sql`.");
        }
        if (accept(".")) {
            Name last = name("a table");
            name = new Name(Optional.of(name.name()), last.name(), last.quoted(), name.offset());
        }
        if (!given.contains(name.dotted())) {
            read.add(name);
        }
        return new QuerySyntax.TableName(name, alias());
    }

    private Optional<Alias> alias() {
        // Read as an alias, another engine's kind of join would quietly become an inner one.
        if (Stream.of("semi", "anti", "asof", "positional", "outer").anyMatch(peek()::is)
                && (ahead(1).is("join") || ahead(1).is("left"))) {
            throw new ExpressionMistake(
                    peek().offset(),
                    "There is no " + peek().shown()
                            + " join. The joins are inner, left, right, full and cross; 'exists' tests for a partner.");
        }
        return accept("as") || isName(peek())
                ? Optional.of(new Alias(name("a table"), columnNames()))
                : Optional.empty();
    }

    /** Names in brackets, if those come next. */
    private List<Name> columnNames() {
        if (!accept("(")) {
            return List.of();
        }
        List<Name> names = commas(() -> name("a column"));
        expect(")");
        return names;
    }

    private void requireAtMost(int count, int most, String what) {
        if (count > most) {
            throw Parts.tooLarge(peek().offset(), "has more than " + most + " " + what);
        }
    }
}
