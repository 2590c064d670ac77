package dev.loadstar.internal.metric;

import dev.loadstar.internal.expression.Parser;
import dev.loadstar.internal.metric.role.MetricMistake;
import dev.loadstar.model.Word;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of a question's metrics or groupings: a name, an expression, or {@code name=expression}.
 *
 * @param value empty for a name
 */
record Named(Word name, Optional<Word> value) {
    private static final Pattern METRIC = Pattern.compile("(?s)\\s*([\\p{L}_][\\p{L}\\p{N}_]*)\\s*=(.*)");
    /** With a space before the sign, a grouping is a comparison. */
    private static final Pattern GROUPING = Pattern.compile("(?s)\\s*([\\p{L}_][\\p{L}\\p{N}_]*)=(.*)");

    static Named metric(Word text) {
        return split(text, METRIC);
    }

    /** What follows a name must use a column, so that {@code store=1} is a comparison too. */
    static Named grouping(Word text) {
        Named named = split(text, GROUPING);
        boolean isConstant = named.value
                .filter(value -> MetricMistake.in(value, () -> Parser.names(value.text()))
                        .isEmpty())
                .isPresent();
        return isConstant ? whole(text) : named;
    }

    private static Named split(Word text, Pattern form) {
        Matcher parts = form.matcher(text.text());
        return parts.matches()
                ? new Named(
                        new Word(parts.group(1), text.place(), false),
                        Optional.of(new Word(parts.group(2), text.placeOf(parts.start(2)), text.verbatim())))
                : whole(text);
    }

    private static Named whole(Word text) {
        Word name = new Word(text.text().strip(), text.place(), text.verbatim());
        return new Named(name, Optional.of(text).filter(any -> !name.text().matches("[\\p{L}\\p{N}_.]*")));
    }
}
