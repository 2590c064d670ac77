package dev.loadstar.sources.typing;

import dev.loadstar.internal.base.value.MonthNames;
import dev.loadstar.spi.source.CellFormat;
import java.time.Month;
import java.time.chrono.IsoEra;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A strict parser of a column's {@code java.time} pattern. One without a day means the first of its month, quarter or year. */
final class DatePattern {
    private static final Pattern WORD = Pattern.compile("([\\p{L}\\p{M}]++)\\.?");

    private final DateTimeFormatter formatter;
    private final Optional<Locale> locale;
    private final String letters;

    /** Throws {@link IllegalArgumentException} if it is no pattern. */
    DatePattern(String pattern, CellFormat cells) {
        locale = cells.locale();
        letters = pattern.replaceAll("'[^']*'|[^A-Za-z]", "");
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        int done = 0;
        for (MatchResult part : CellFormat.SHORT_YEAR.matcher(pattern).results().toList()) {
            if (part.group(1) != null) {
                builder.appendPattern(pattern.substring(done, part.start()))
                        .appendValueReduced(ChronoField.YEAR, 2, 2, cells.firstYear());
                done = part.end();
            }
        }
        builder.appendPattern(pattern.substring(done));
        if (done == 0 && letters.contains("y")) {
            // Strictly, yyyy is a year of some era, and no date without one.
            builder.parseDefaulting(ChronoField.ERA, IsoEra.CE.getValue());
        }
        if (letters.matches("[yu]+")) {
            builder.parseDefaulting(ChronoField.DAY_OF_YEAR, 1);
        } else if (letters.matches("[yuML]+")) {
            builder.parseDefaulting(ChronoField.DAY_OF_MONTH, 1);
        } else if (letters.matches("[yuQq]+")) {
            builder.parseDefaulting(IsoFields.DAY_OF_QUARTER, 1);
        }
        formatter = builder.toFormatter(locale.orElse(Locale.US)).withResolverStyle(ResolverStyle.STRICT);
    }

    String format(TemporalAccessor value) {
        return formatter.format(value);
    }

    /** The text with an offset for its zone's abbreviation, if the pattern has one. */
    String withOffset(String text) throws BadValue {
        return letters.contains("z") ? ZoneNames.asOffset(text, formatter) : text;
    }

    /** With a locale, a month may be spelled in any of its language's ways: few programs write the JDK's own. */
    TemporalAccessor parse(String text) {
        try {
            return formatter.parse(text);
        } catch (DateTimeParseException e) {
            Locale language = locale.orElseThrow(() -> e);
            Matcher word = WORD.matcher(text);
            int month = word.find(startOfWord(text, e.getErrorIndex()))
                    ? MonthNames.of(language).number(word.group(1))
                    : 0;
            if (month == 0) {
                throw e;
            }
            String start = text.substring(0, word.start()) + Month.of(month).getDisplayName(style(), language);
            try {
                return formatter.parse(start + text.substring(word.end()));
            } catch (DateTimeParseException again) {
                // The point after the name is the pattern's own.
                return formatter.parse(start + text.substring(word.end(1)));
            }
        }
    }

    /** The parser may have stopped within a name, or just after it. */
    private static int startOfWord(String text, int place) {
        int start = place;
        while (start > 0 && Character.isLetter(text.charAt(start - 1))) {
            start--;
        }
        return start;
    }

    private TextStyle style() {
        TextStyle style = letters.contains("MMMM") || letters.contains("LLLL") ? TextStyle.FULL : TextStyle.SHORT;
        return letters.contains("LLL") ? style.asStandalone() : style;
    }
}
