package dev.loadstar.spi.source;

import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What the model says of how a column's cells are written.
 *
 * @param pattern for {@code java.time}, or the name of a {@link CountedTime}
 * @param yearsFrom the first of the hundred years that {@code yy} can mean
 * @param perFile whether each file has its own order of day and month, or its own decimal mark
 * @param utc whether timestamps are in UTC, and have yet to become local
 * @param locale the language of month names
 * @param timezone the zone of timestamps that have no offset, where the model gives the column one
 */
public record CellFormat(
        Optional<String> pattern,
        Optional<Integer> yearsFrom,
        boolean perFile,
        boolean utc,
        Optional<Locale> locale,
        Optional<ZoneId> timezone) {
    public static final CellFormat NONE = of(Optional.empty());

    /** Matches a pattern's text in quotes, and else a year of two digits as its first group. */
    public static final Pattern SHORT_YEAR = Pattern.compile("'[^']*'|(?<![yu])(yy|uu)(?![yu])");

    private static final int USUAL_FIRST_YEAR = 1950;
    private static final Pattern QUOTED = Pattern.compile("'([^']*)'");
    private static final Pattern UTC_NAME = Pattern.compile("(.*[^A-Za-z])?(Z|UTC|GMT|\\+00:?00)[)\\] ]*");

    public static CellFormat of(Optional<String> pattern) {
        return of(pattern, Optional.empty(), false);
    }

    /** A pattern that names UTC in quotes, as {@code 'Z'} does, is for timestamps in UTC. */
    public static CellFormat of(Optional<String> pattern, Optional<Integer> yearsFrom, boolean perFile) {
        boolean utc = pattern.stream()
                .flatMap(text -> QUOTED.matcher(text).results())
                .anyMatch(quoted -> UTC_NAME.matcher(quoted.group(1)).matches());
        return new CellFormat(pattern, yearsFrom, perFile, utc, Optional.empty(), Optional.empty());
    }

    public CellFormat in(Optional<Locale> language, Optional<ZoneId> zone) {
        return new CellFormat(pattern, yearsFrom, perFile, utc, language, zone);
    }

    /** What still holds for cells that are stored as dates or times. A pattern is for text. */
    public CellFormat ofStoredMoments() {
        return NONE.in(Optional.empty(), timezone);
    }

    public Optional<CountedTime> counted() {
        return pattern.flatMap(CountedTime::named);
    }

    /** Whether a cell that looks like ISO 8601 means just that, so that a fast read or a server may parse it. */
    public boolean isPlain() {
        return pattern.isEmpty() && timezone.isEmpty();
    }

    /** This format for a column of a type. Only timestamps are moved from UTC, and only if the zone is another. */
    public CellFormat readAs(Type type, ZoneId zone) {
        return new CellFormat(
                pattern,
                yearsFrom,
                perFile,
                utc && type.equals(Type.TIMESTAMP) && !zone.normalized().equals(ZoneOffset.UTC),
                locale,
                timezone);
    }

    public int firstYear() {
        return yearsFrom.orElse(USUAL_FIRST_YEAR);
    }

    public boolean hasShortYear() {
        return pattern.stream()
                .flatMap(text -> SHORT_YEAR.matcher(text).results())
                .anyMatch(part -> part.group(1) != null);
    }

    /** Whether warehouse format 2 and earlier read such cells differently, so that they must be staged again. */
    public boolean isRevised() {
        return utc || hasShortYear();
    }
}
