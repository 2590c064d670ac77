package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads intervals, which are no values: each is another way to write {@code date_add}. */
final class Intervals {
    private static final Pattern WRITTEN = Pattern.compile("\\s*+([+-]?+[0-9]{1,18}+)\\s*+([A-Za-z]*+)\\s*+");

    private Intervals() {}

    /** From what follows the word: {@code '3' month}, {@code 3 months} or {@code '3 months'}. */
    static Syntax of(Token amount, Supplier<Token> next, int offset) {
        Matcher written = WRITTEN.matcher(amount.text());
        if (!written.matches()) {
            throw new ExpressionMistake(
                    amount.offset(), "An interval is a whole number of one unit, such as interval '90' minute.");
        }
        Token unit =
                written.group(2).isEmpty() ? next.get() : new Token(Token.Kind.WORD, written.group(2), amount.offset());
        Syntax count = new Syntax.Constant(Literals.integer(Long.parseLong(written.group(1))), amount.offset());
        return DateFunctions.UNITS.stream()
                .filter(part -> unit.is(part.toString()) || unit.is(part + "s"))
                .map(part -> new Syntax.Interval(part, count, offset))
                .findFirst()
                .orElseThrow(() -> new ExpressionMistake(
                        unit.offset(),
                        "Expected the interval's unit, but found " + unit.shown() + ". "
                                + Names.suggest(unit.text(), Lists.map(DateFunctions.UNITS, DatePart::toString))));
    }

    /** A number times an interval is a longer interval. */
    static Syntax product(Syntax.Operation product) {
        for (int side = 0; side < 2 && product.operator().equals("*"); side++) {
            if (product.operands().get(side) instanceof Syntax.Interval interval) {
                Syntax count = new Syntax.Operation(
                        "*", List.of(product.operands().get(1 - side), interval.count()), product.offset());
                return new Syntax.Interval(interval.unit(), count, interval.offset());
            }
        }
        return product;
    }

    static Syntax sum(Syntax.Operation sum) {
        boolean adds = sum.operator().equals("+");
        for (int side = adds ? 0 : 1; side < 2; side++) {
            if (sum.operands().get(side) instanceof Syntax.Interval interval) {
                Syntax unit = new Syntax.Constant(Literals.text(interval.unit().toString()), interval.offset());
                Syntax count =
                        adds ? interval.count() : new Syntax.Operation("-", List.of(interval.count()), sum.offset());
                return new Syntax.Invocation(
                        "date_add", false, List.of(unit, count, sum.operands().get(1 - side)), sum.offset());
            }
        }
        return sum;
    }

    static ExpressionMistake alone(Syntax.Interval interval) {
        return new ExpressionMistake(
                interval.offset(),
                "An interval can only be added to a date or a time, or taken from one. To measure a length of time, write date_diff('"
                        + interval.unit() + "', a, b).");
    }
}
