package dev.loadstar.internal.query.parse;

import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Parser;
import dev.loadstar.internal.expression.Syntax;
import dev.loadstar.internal.expression.Token;
import dev.loadstar.internal.expression.foreign.ForeignFunctions;
import dev.loadstar.internal.query.Parts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a query's expressions have beyond the model's: subqueries and windows. */
abstract class ValueParser extends Parser {
    /** These end a value or a table, so they are a name only in quotes. */
    private static final Set<String> KEYWORDS = Set.of(
            ("as cross except fetch from full group having inner intersect join left limit natural offset on order qualify"
                            + " right select union using where window with")
                    .split(" ", -1));

    /** These are never a column's name, where the others may be: {@code left} and {@code offset}, say. */
    private static final Set<String> CLAUSES = Set.of("from", "having", "join", "select", "union", "where");

    /** Other dialects call these without brackets. */
    private static final Set<String> CLOCKS = Set.of("current_date", "current_time", "current_timestamp");

    /** More in a row are too deep whatever they hold, so there is no need to look past them. */
    private static final int MOST_BRACKETS = 100;

    /** Whether the call being read had {@code ignore nulls} inside its brackets. */
    private boolean skipsNulls;

    ValueParser(String text) {
        super(text, "query");
    }

    abstract QuerySyntax query();

    /** Names a phrase of other SQL dialects, if it comes next. */
    final void refuse(String phrase, String advice) {
        String[] words = phrase.split(" ", -1);
        if (IntStream.range(0, words.length).allMatch(i -> ahead(i).is(words[i]))) {
            throw new ExpressionMistake(
                    peek().offset(), "There is no '" + phrase.replace(" (", "") + "' here. " + advice);
        }
    }

    @Override
    protected ExpressionMistake tooDeep(int offset, int levels) {
        return Parts.tooLarge(offset, "is nested more than " + levels + " levels deep");
    }

    final boolean startsQuery(int tokensOn) {
        Token token = ahead(tokensOn);
        return token.is("select")
                || token.is("with")
                || (token.is("values") && ahead(tokensOn + 1).is("("));
    }

    final QuerySyntax bracketedQuery() {
        expect("(");
        QuerySyntax query = nested(this::query);
        expect(")");
        return query;
    }

    /** Whether the next bracket holds a query, which may itself begin with a bracket. */
    final boolean opensQuery() {
        int open = 0;
        while (open < MOST_BRACKETS && ahead(open).is("(")) {
            open++;
        }
        if (open == 0 || !startsQuery(open)) {
            return false;
        }
        // Each inner bracket must be followed by more of a query, and not by an operator, an alias or a join.
        for (int at = open, depth = open; open > 1 && ahead(at).kind() != Token.Kind.END; at++) {
            depth += ahead(at).is("(") ? 1 : ahead(at).is(")") ? -1 : 0;
            if (depth < open) {
                open = depth;
                if (Stream.of(")", "union", "intersect", "except", "order", "limit")
                        .noneMatch(ahead(at + 1)::is)) {
                    return false;
                }
            }
        }
        return true;
    }

    @Override
    protected Syntax primary() {
        Token token = peek();
        if (opensQuery()) {
            return new QuerySyntax.Scalar(bracketedQuery(), token.offset());
        }
        if (accept("(")) {
            List<Syntax> values = list();
            return values.size() == 1 ? values.get(0) : new QuerySyntax.Row(values, token.offset());
        }
        if (token.is("exists") && ahead(1).is("(")) {
            take();
            return new QuerySyntax.Exists(bracketedQuery(), token.offset());
        }
        if (Stream.of("any", "all", "some").anyMatch(token::is) && ahead(1).is("(") && startsQuery(2)) {
            throw new ExpressionMistake(
                    token.offset(),
                    "There is no " + token.shown()
                            + " before a subquery. Write 'in' or 'exists', or compare with the subquery's min or max.");
        }
        refuse("position (", "Write strpos(text, part).");
        if (CLOCKS.stream().anyMatch(token::is)) {
            refuse(token.lowerCase(), ForeignFunctions.advice(token.lowerCase()).orElseThrow());
        }
        if (CLAUSES.stream().anyMatch(token::is)) {
            throw expected(
                    "a value",
                    token.is("select")
                            ? " Put a subquery in brackets of its own."
                            : " Remove the comma or the operator before it, or put a column of that name in double quotes.");
        }
        return super.primary();
    }

    @Override
    protected Syntax among(Syntax value, int offset) {
        return opensQuery() ? new QuerySyntax.Among(value, bracketedQuery(), offset) : super.among(value, offset);
    }

    @Override
    protected void closeArguments(Token function) {
        skipsNulls = ignoresNulls();
        super.closeArguments(function);
    }

    private boolean ignoresNulls() {
        if (!(peek().is("ignore") || peek().is("respect")) || !ahead(1).is("nulls")) {
            return false;
        }
        boolean ignores = take().is("ignore");
        take();
        return ignores;
    }

    @Override
    protected Syntax afterArguments(Syntax.Invocation call) {
        boolean skips = skipsNulls;
        skipsNulls = false;
        if (peek().is("within") && ahead(1).is("group")) {
            throw new ExpressionMistake(
                    peek().offset(),
                    "There is no 'within group'. Write percentile(x, 0.9) or string_agg(x, ', '), which go in the order of x.");
        }
        Syntax.Invocation filtered = filtered(call);
        // Before a closing bracket, the words belong to a call around this one.
        skips |= !ahead(2).is(")") && ignoresNulls();
        if (!skips && !peek().is("over")) {
            return filtered;
        }
        expect("over");
        WindowSyntax window = peek().is("(")
                ? window()
                : new WindowSyntax(Optional.of(name("a window")), List.of(), List.of(), Optional.empty());
        return new QuerySyntax.Windowed(filtered, skips, window, call.offset());
    }

    /** With its brackets. */
    final WindowSyntax window() {
        expect("(");
        boolean named = isName(peek())
                && Stream.of("partition", "rows", "range", "groups").noneMatch(peek()::is);
        Optional<Name> base = named ? Optional.of(name("a window")) : Optional.empty();
        List<Syntax> partition = clause("partition", this::expression);
        List<QuerySyntax.Sort> order = clause("order", this::sort);
        Optional<WindowSyntax.Extent> frame =
                peek().is("rows") || peek().is("range") ? Optional.of(frame()) : Optional.empty();
        if (!accept(")")) {
            throw expected(
                    "')'",
                    " A window has 'partition by', 'order by', and a frame of 'rows' or 'range', in that order.");
        }
        return new WindowSyntax(base, partition, order, frame);
    }

    private WindowSyntax.Extent frame() {
        Token unit = take();
        boolean between = accept("between");
        WindowSyntax.Bound start = bound();
        if (between) {
            expect("and");
        }
        return new WindowSyntax.Extent(
                unit.is("rows"), start, between ? bound() : WindowSyntax.Bound.CURRENT, unit.offset());
    }

    private WindowSyntax.Bound bound() {
        if (accept("current")) {
            expect("row");
            return WindowSyntax.Bound.CURRENT;
        }
        Optional<Syntax> distance = accept("unbounded") ? Optional.empty() : Optional.of(primary());
        if (!peek().is("preceding") && !peek().is("following")) {
            throw expected("'preceding' or 'following'", "");
        }
        return new WindowSyntax.Bound(take().is("preceding") ? -1 : 1, distance);
    }

    final QuerySyntax.Sort sort() {
        Syntax value = expression();
        boolean descending = !accept("asc") && accept("desc");
        boolean nullsFirst = false;
        if (accept("nulls")) {
            nullsFirst = accept("first");
            if (!nullsFirst) {
                expect("last");
            }
        }
        return new QuerySyntax.Sort(value, descending, nullsFirst);
    }

    /** The items of {@code KEYWORD by}, if that comes next. */
    final <T> List<T> clause(String keyword, Supplier<T> item) {
        if (!accept(keyword)) {
            return List.of();
        }
        expect("by");
        return commas(item);
    }

    final <T> List<T> commas(Supplier<T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.get());
        } while (accept(","));
        return items;
    }

    static boolean isName(Token token) {
        return token.kind() == Token.Kind.QUOTED_NAME
                || (token.kind() == Token.Kind.WORD && !KEYWORDS.contains(token.lowerCase()));
    }

    /** A name that the query gives or uses. One without quotes is taken in lower case. */
    final Name name(String of) {
        if (!isName(peek())) {
            throw expected(
                    "the name of " + of,
                    peek().kind() == Token.Kind.WORD ? " Put a name that is a keyword in double quotes." : "");
        }
        return nameOf(take());
    }

    static Name nameOf(Token token) {
        boolean quoted = token.kind() == Token.Kind.QUOTED_NAME;
        return new Name(Optional.empty(), quoted ? token.text() : token.lowerCase(), quoted, token.offset());
    }
}
