package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Syntax.Constant;
import dev.loadstar.internal.expression.Syntax.Operation;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Reads an expression, with SQL's precedence. A keyword is a column's name wherever it can be nothing else. The parser of
 * queries extends it.
 */
public class Parser {
    private static final List<String> RESERVED = List.of("and", "or", "not", "when", "then", "else");
    private static final List<String> COMPARISONS = List.of("=", "<>", "<", "<=", ">", ">=");

    /** A longer run of additions is split in halves, which keeps its tree shallow. */
    private static final int LONGEST_RUN = 24;

    private final List<Token> tokens;
    private final List<Name> names = new ArrayList<>();
    private int position;
    private int depth;

    /** Takes what the text is, as messages call it. */
    protected Parser(String text, String what) {
        if (text.length() > Limits.CHARACTERS) {
            throw new ExpressionMistake(
                    0,
                    "This " + what + " is longer than " + Limits.CHARACTERS
                            + " characters. Move long lists of values into a source, and look them up.");
        }
        tokens = Lexer.tokens(text, what);
    }

    /**
     * Parses one whole expression.
     *
     * @throws ExpressionMistake if the text is not one
     */
    public static Syntax parse(String text) {
        return new Parser(text, "expression").whole();
    }

    /** The names in an expression, for a caller who cannot yet say what they mean. */
    public static List<Name> names(String text) {
        Parser parser = new Parser(text, "expression");
        parser.whole();
        return parser.names;
    }

    private Syntax whole() {
        Syntax syntax = expression();
        if (peek().kind() != Token.Kind.END) {
            throw expected(
                    "an operator or the end of the expression",
                    syntax instanceof Syntax.Named ? " Put a name that has spaces in double quotes." : "");
        }
        return syntax;
    }

    protected final Syntax expression() {
        return nested(() -> chain("or", () -> chain("and", this::negation)));
    }

    protected final <T> T nested(Supplier<T> part) {
        if (depth++ > Limits.DEPTH) {
            throw tooDeep(peek().offset(), Limits.DEPTH);
        }
        T syntax = part.get();
        depth--;
        return syntax;
    }

    protected ExpressionMistake tooDeep(int offset, int levels) {
        return Limits.tooDeep(offset);
    }

    private Syntax chain(String operator, Supplier<Syntax> operand) {
        List<Syntax> operands = new ArrayList<>(List.of(operand.get()));
        int offset = peek().offset();
        while (accept(operator)) {
            operands.add(operand.get());
        }
        return operands.size() == 1 ? operands.get(0) : new Operation(operator, operands, offset);
    }

    private Syntax negation() {
        int offset = peek().offset();
        return accept("not") ? not(nested(this::negation), offset) : test();
    }

    private Syntax test() {
        Syntax left = comparison();
        while (peek().is("is")) {
            int offset = take().offset();
            boolean negated = accept("not");
            if (accept("null")) {
                left = new Operation("is null", List.of(left), offset);
            } else if (peek().is("true") || peek().is("false")) {
                left = new Operation("is distinct from", List.of(left, primary()), offset);
                negated = !negated;
            } else if (accept("distinct")) {
                expect("from");
                left = new Operation("is distinct from", List.of(left, comparison()), offset);
            } else {
                throw expected("'null', 'true', 'false' or 'distinct from'", " Compare values with '='.");
            }
            left = negated ? not(left, offset) : left;
        }
        return left;
    }

    private Syntax comparison() {
        Syntax left = membership();
        if (!atComparison()) {
            return left;
        }
        Token operator = take();
        Syntax right = membership();
        if (atComparison()) {
            throw new ExpressionMistake(peek().offset(), "Comparisons do not chain. Write a < b and b < c.");
        }
        return new Operation(operator.text(), List.of(left, right), operator.offset());
    }

    private boolean atComparison() {
        return peek().kind() == Token.Kind.SYMBOL && COMPARISONS.contains(peek().text());
    }

    private Syntax membership() {
        Syntax left = concatenation();
        boolean negated = accept("not");
        Token operator = peek();
        List<Syntax> operands = new ArrayList<>(List.of(left));
        if (accept("in")) {
            Syntax test = among(left, operator.offset());
            return negated ? not(test, operator.offset()) : test;
        }
        if (accept("between")) {
            operands.add(concatenation());
            expect("and");
            operands.add(concatenation());
        } else if (accept("like")) {
            operands.add(concatenation());
            if (accept("escape")) {
                operands.add(primary());
            }
        } else if (operator.is("ilike")) {
            throw new ExpressionMistake(operator.offset(), "There is no 'ilike'. Write lower(x) like 'pattern'.");
        } else if (negated) {
            throw expected("'in', 'between' or 'like'", " To test for a value, write 'is not null'.");
        } else {
            return left;
        }
        Syntax test = new Operation(operator.lowerCase(), operands, operator.offset());
        return negated ? not(test, operator.offset()) : test;
    }

    /** What follows {@code in}. */
    protected Syntax among(Syntax value, int offset) {
        expect("(");
        return new Operation("in", Lists.concat(List.of(value), list()), offset);
    }

    private Syntax concatenation() {
        return chain("||", this::sum);
    }

    private Syntax sum() {
        List<Syntax> terms = new ArrayList<>(List.of(product()));
        List<Token> signs = new ArrayList<>();
        while (peek().is("+") || peek().is("-")) {
            signs.add(take());
            terms.add(product());
        }
        return sum(terms, signs, false);
    }

    /** Joins terms by the signs between them, which are flipped inside a group that is subtracted. */
    private static Syntax sum(List<Syntax> terms, List<Token> signs, boolean flipped) {
        if (terms.size() == 1) {
            return terms.get(0);
        }
        int cut = terms.size() > LONGEST_RUN ? terms.size() / 2 : terms.size() - 1;
        Token sign = signs.get(cut - 1);
        Syntax left = sum(terms.subList(0, cut), signs.subList(0, cut - 1), flipped);
        Syntax right = sum(terms.subList(cut, terms.size()), signs.subList(cut, signs.size()), sign.is("-"));
        return Intervals.sum(new Operation(sign.is("-") == flipped ? "+" : "-", List.of(left, right), sign.offset()));
    }

    private Syntax product() {
        Syntax left = signed();
        while (peek().is("*") || peek().is("/") || peek().is("%")) {
            Token operator = take();
            left = Intervals.product(new Operation(operator.text(), List.of(left, signed()), operator.offset()));
        }
        return left;
    }

    private Syntax signed() {
        if (!peek().is("-") && !peek().is("+")) {
            return primary();
        }
        Token sign = take();
        if (peek().kind() == Token.Kind.NUMBER) {
            return new Constant(Literals.number(sign.text() + take().text(), sign.offset()), sign.offset());
        }
        return new Operation(sign.text(), List.of(nested(this::signed)), sign.offset());
    }

    protected Syntax primary() {
        Token token = peek();
        if (accept("(")) {
            Syntax inner = expression();
            expect(")");
            return inner;
        }
        if (token.kind() == Token.Kind.WORD && RESERVED.contains(token.lowerCase())) {
            throw expected("a value", " Put a column of that name in double quotes.");
        }
        return switch (token.kind()) {
            case NUMBER -> new Constant(Literals.number(take().text(), token.offset()), token.offset());
            case TEXT -> new Constant(new Literal(take().text(), Type.TEXT), token.offset());
            case QUOTED_NAME -> name(take());
            case WORD -> word(take());
            case SYMBOL, END -> throw expected("a value", "");
        };
    }

    private Syntax word(Token word) {
        Token next = peek();
        int offset = word.offset();
        if (next.is(".")) {
            return name(word);
        }
        if (word.is("null")) {
            return new Constant(Literals.NULL, offset);
        }
        if (word.is("true") || word.is("false")) {
            return new Constant(new Literal(word.is("true"), Type.BOOLEAN), offset);
        }
        if (next.kind() == Token.Kind.TEXT && (word.is("date") || word.is("time") || word.is("timestamp"))) {
            Type type = Type.parse(word.text()).orElseThrow();
            return new Constant(Literals.moment(take().text(), type, next.offset()), offset);
        }
        if (next.kind() == Token.Kind.TEXT && (word.is("decimal") || word.is("numeric"))) {
            return new Constant(Literals.decimal(take().text(), next.offset()), offset);
        }
        if (word.is("interval") && (next.kind() == Token.Kind.TEXT || next.kind() == Token.Kind.NUMBER)) {
            return Intervals.of(take(), this::take, offset);
        }
        if (word.is("case") && startsValue(next)) {
            return choice(offset);
        }
        return accept("(") ? invocation(word) : name(word);
    }

    private static boolean startsValue(Token token) {
        return token.kind() == Token.Kind.SYMBOL
                ? token.is("(") || token.is("-") || token.is("+")
                : token.kind() != Token.Kind.END;
    }

    private Syntax name(Token first) {
        Optional<String> qualifier = Optional.empty();
        Token last = first;
        while (accept(".")) {
            if (peek().kind() != Token.Kind.WORD && peek().kind() != Token.Kind.QUOTED_NAME) {
                throw expected("a column's name", "");
            }
            qualifier = Optional.of(qualifier.map(path -> path + ".").orElse("") + last.text());
            last = take();
        }
        Name name = new Name(qualifier, last.text(), last.kind() == Token.Kind.QUOTED_NAME, first.offset());
        names.add(name);
        return new Syntax.Named(name);
    }

    /** A {@code case}, as conditions and results in turn and then the {@code else}. */
    private Syntax choice(int offset) {
        Optional<Syntax> subject = peek().is("when") ? Optional.empty() : Optional.of(expression());
        List<Syntax> operands = new ArrayList<>();
        do {
            expect("when");
            Syntax when = expression();
            operands.add(subject.isEmpty() ? when : new Operation("=", List.of(subject.get(), when), when.offset()));
            expect("then");
            operands.add(expression());
        } while (peek().is("when"));
        operands.add(accept("else") ? expression() : new Constant(Literals.NULL, offset));
        expect("end");
        return new Operation("case", operands, offset);
    }

    private Syntax invocation(Token function) {
        int offset = function.offset();
        if (function.is("cast") || function.is("try_cast") || function.is("date")) {
            Syntax operand = expression();
            Type type = function.is("date") ? Type.DATE : type();
            expect(")");
            return new Syntax.Conversion(
                    operand, type, function.is("try_cast") ? Cast.Mode.TRY : Cast.Mode.STRICT, offset);
        }
        boolean distinct = peek().is("distinct") && startsValue(ahead(1)) && accept("distinct");
        List<Syntax> arguments = arguments(function, distinct);
        return afterArguments(new Syntax.Invocation(function.lowerCase(), distinct, arguments, offset));
    }

    /** Up to and including the closing bracket. */
    private List<Syntax> arguments(Token function, boolean distinct) {
        if (function.is("extract")) {
            Token part = take();
            expect("from");
            return Lists.concat(List.<Syntax>of(new Constant(Literals.text(part.text()), part.offset())), list());
        }
        if (function.is("count") && !distinct && accept("*")) {
            expect(")");
            return List.of();
        }
        if (!function.is("count") && accept(")")) {
            return List.of();
        }
        List<Syntax> arguments = new ArrayList<>();
        do {
            arguments.add(expression());
        } while (accept(",") || (function.is("substring") && (accept("from") || accept("for"))));
        closeArguments(function);
        return arguments;
    }

    protected void closeArguments(Token function) {
        if (!accept(")")) {
            throw expected(
                    "',' or ')'",
                    function.is("string_agg") && peek().is("order")
                            ? " 'string_agg' joins its texts in their own order."
                            : "");
        }
    }

    /** The clauses that may follow a function's closing bracket. */
    protected Syntax afterArguments(Syntax.Invocation call) {
        Syntax filtered = filtered(call);
        if (peek().is("over")) {
            throw new ExpressionMistake(
                    peek().offset(), "An expression has no 'over' clause. Write the window in a transform's `select`.");
        }
        return filtered;
    }

    /** With its {@code filter} clause, if it has one, worked into its arguments. */
    protected final Syntax.Invocation filtered(Syntax.Invocation call) {
        if (!peek().is("filter") || !ahead(1).is("(")) {
            return call;
        }
        int offset = take().offset();
        expect("(");
        expect("where");
        Syntax condition = expression();
        expect(")");
        return Aggregates.filtered(call, condition, offset);
    }

    private Type type() {
        expect("as");
        if (peek().kind() != Token.Kind.WORD) {
            throw expected("a type", " Choose from: " + String.join(", ", Type.NAMES) + ".");
        }
        Token name = take();
        StringBuilder written = new StringBuilder(name.text());
        if (accept("(")) {
            written.append('(');
            while (peek().kind() == Token.Kind.NUMBER || peek().is(",")) {
                written.append(take().text());
            }
            expect(")");
            written.append(')');
        } else if (name.is("double")) {
            accept("precision");
        }
        String advice = name.is("decimal") || name.is("numeric")
                ? "Write decimal(p,s), with p digits in all (1 to 38) and s of them after the point: decimal(12,2)."
                : Names.suggest(name.text(), Type.NAMES);
        return Type.parse(written.toString())
                .orElseThrow(() -> new ExpressionMistake(
                        name.offset(), "Unknown type " + Values.show(written.toString()) + ". " + advice));
    }

    /** Expressions between commas, and the closing bracket. */
    protected final List<Syntax> list() {
        List<Syntax> items = new ArrayList<>();
        do {
            items.add(expression());
        } while (accept(","));
        if (!accept(")")) {
            throw expected("',' or ')'", "");
        }
        return items;
    }

    private static Syntax not(Syntax condition, int offset) {
        return new Operation("not", List.of(condition), offset);
    }

    protected final Token peek() {
        return tokens.get(position);
    }

    /** The token so many after the next one, or else the end. */
    protected final Token ahead(int tokensOn) {
        return tokens.get(Math.min(position + tokensOn, tokens.size() - 1));
    }

    protected final Token take() {
        Token token = peek();
        position = Math.min(position + 1, tokens.size() - 1);
        return token;
    }

    protected final boolean accept(String wanted) {
        boolean found = peek().is(wanted);
        if (found) {
            position++;
        }
        return found;
    }

    protected final void expect(String wanted) {
        if (!accept(wanted)) {
            throw expected("'" + wanted + "'", "");
        }
    }

    protected final ExpressionMistake expected(String what, String advice) {
        return new ExpressionMistake(
                peek().offset(), "Expected " + what + ", but found " + peek().shown() + "." + advice);
    }
}
