package dev.loadstar.sources.typing;

import java.text.ParsePosition;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Abbreviations of time zones, as the offsets that they stand for. The JDK takes one for a region, which loses the
 * difference between PST and PDT, and it puts BST in the Pacific.
 */
final class ZoneNames {
    private static final Pattern SHORT_WORD = Pattern.compile("(?<![\\p{L}/_])[A-Za-z]{3,5}(?![\\p{L}/_])");

    /** North America's are as in RFC 5322. Those that name several zones elsewhere, as BST and IST do, are left out. */
    private static final Map<String, String> OFFSETS = Stream.of(
                    "-10:00 HST",
                    "-09:00 AKST",
                    "-08:00 AKDT PST",
                    "-07:00 PDT MST",
                    "-06:00 MDT CST",
                    "-05:00 CDT EST",
                    "-04:00 EDT",
                    "+00:00 UTC GMT WET",
                    "+01:00 WEST CET",
                    "+02:00 CEST EET SAST",
                    "+03:00 EEST",
                    "+08:00 HKT SGT AWST",
                    "+09:00 JST KST",
                    "+09:30 ACST",
                    "+10:00 AEST",
                    "+10:30 ACDT",
                    "+11:00 AEDT",
                    "+12:00 NZST",
                    "+13:00 NZDT")
            .map(line -> List.of(line.split(" ", -1)))
            .flatMap(words -> words.stream().skip(1).map(name -> Map.entry(name, words.get(0))))
            .collect(Collectors.toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));

    private ZoneNames() {}

    /** The text with an offset in place of the abbreviation, if that is what the formatter would take for its zone. */
    static String asOffset(String text, DateTimeFormatter formatter) throws BadValue {
        for (MatchResult word : SHORT_WORD.matcher(text).results().toList()) {
            String offset = OFFSETS.get(word.group().toUpperCase(Locale.ROOT));
            String replaced = text.substring(0, word.start())
                    + Objects.requireNonNullElse(offset, "+00:00")
                    + text.substring(word.end());
            ParsePosition position = new ParsePosition(0);
            if (formatter.parseUnresolved(replaced, position) == null || position.getIndex() < replaced.length()) {
                continue;
            }
            if (offset == null) {
                throw new BadValue("has the zone " + word.group()
                        + ", which is not known to mean one offset. Put it in the `format` as '" + word.group()
                        + "', and give the column its `timezone`");
            }
            return replaced;
        }
        return text;
    }
}
