package dev.loadstar.sources.duckdb;

import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.table.DoubleDigits;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.sources.typing.CellReader;
import dev.loadstar.sources.typing.NullSpellings;
import dev.loadstar.sources.typing.NumberNotation;
import dev.loadstar.type.Type;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Casts in DuckDB's SQL, with {@code @} for the value. DuckDB's own round, and accept {@code 0x1F} and {@code
 * infinity}, so each gets a guard that fails the query where the careful read might differ.
 */
public final class SqlCasts {
    private static final String DECLINE = "error('a value needs a closer look')";

    private static final String INSTANT = "[1-8]\\d\\d\\d-\\d\\d-\\d\\d[ T]([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d"
            + "(\\.\\d{1,9})?(Z|[+-](0\\d|1[0-5])(:[0-5]\\d)?)";

    /** One of the characters that {@link Padding} strips. */
    private static final String PADDING = "[\\t\\p{Zs}]";

    private static final Instant FIRST_MAPPED = Instant.parse("1970-01-01T00:00:00Z");
    private static final Instant LAST_MAPPED = Instant.parse("2050-01-01T00:00:00Z");

    private final ZoneRules zone;

    public SqlCasts(ZoneId zone) {
        this.zone = zone.getRules();
    }

    /** An expression that is right once cast to {@code to}, if there is one. */
    public Optional<String> convert(String sql, boolean utc, Type from, Type to) {
        String value = "(" + (utc ? local(sql) : sql) + ")";
        if (from.equals(Type.TEXT)) {
            return Optional.of(to.equals(Type.TEXT) ? unless("contains(@, chr(0))", "@", value) : parse(value, to));
        }
        if (from.isNumber() && to.isNumber()) {
            return Optional.of(number(value, from, to));
        }
        if (from.hasDate() && to.hasDate()) {
            String inRange = value + " between '0001-01-01' and '9999-12-31 23:59:59.999999'";
            boolean narrowed = from.equals(Type.TIMESTAMP) && to.equals(Type.DATE);
            return Optional.of(unless("not (" + inRange + ")" + (narrowed ? " or @ <> @::date" : ""), value, value));
        }
        if (from.equals(to)) {
            return Optional.of(to.equals(Type.TIME) ? unless("@ >= time '24:00:00'", "@", value) : value);
        }
        boolean sameText = from.equals(Type.INTEGER) || from.equals(Type.BOOLEAN);
        return sameText && to.equals(Type.TEXT) ? Optional.of(value) : Optional.empty();
    }

    /** {@code value}, or NULL where the text {@code cell} is one of the model's spellings of NULL. */
    public static String unlessNull(String cell, String value, NullSpellings nulls) {
        if (nulls.spellings().isEmpty()) {
            return value;
        }
        String stripped = "regexp_replace(" + cell + ", '^" + PADDING + "+|" + PADDING + "+$', '', 'g')";
        return "case when nfc_normalize(" + stripped + ") in (" + SharedDuckDb.literals(nulls.spellings())
                + ") then null else " + value + " end";
    }

    /** A number's text with its decimal comma as a point. */
    public static String withDecimalComma(String cell) {
        return unless("contains(@, '.') or suffix(rtrim(@), ',')", "replace(@, ',', '.')", cell);
    }

    /** {@code value}, unless the point in the text {@code cell} could as well separate thousands. */
    public static String unlessGrouped(String cell, String value) {
        return "case when " + fill(matches(NumberNotation.POINT_OR_GROUP), cell) + " then " + DECLINE + " else " + value
                + " end";
    }

    private String parse(String cell, Type to) {
        String branches = switch (to.kind()) {
            case INTEGER, DECIMAL, DATE, TIME -> shaped(to);
            case DOUBLE -> shaped(to) + " + 0";
            case BOOLEAN ->
                "when " + matches("[tT]([rR][uU][eE])?|[yY]([eE][sS])?|1") + " then true when "
                        + matches("[fF]([aA][lL][sS][eE])?|[nN][oO]?|0") + " then false";
            case TIMESTAMP ->
                "when " + matches(CellReader.standardPattern(to)) + " then trim(@, ' ')::timestamp" + instants();
            case TEXT -> throw new IllegalArgumentException("text is not parsed");
        };
        return fill(
                "case " + branches + " when coalesce(@, '') = '' or trim(@, ' ') = '' then null else " + DECLINE
                        + " end",
                cell);
    }

    private String instants() {
        return zone.isFixedOffset()
                ? " when " + matches(INSTANT) + " then " + local("make_timestamp(epoch_us(trim(@, ' ')::timestamptz))")
                : "";
    }

    private static String shaped(Type to) {
        return "when " + matches(CellReader.standardPattern(to)) + " then @::" + SharedDuckDb.typeName(to);
    }

    private static String matches(String shape) {
        return "regexp_full_match(@, ' *(" + shape + ") *')";
    }

    private static String number(String value, Type from, Type to) {
        if (to.equals(Type.DOUBLE)) {
            // Adding 0 turns -0.0, which SQLite cannot keep, into 0.0. Text gives a decimal's nearest double.
            return from.equals(Type.DOUBLE)
                    ? unless("not isfinite(@)", "@ + 0", value)
                    : value + (from.equals(Type.INTEGER) ? "" : "::varchar");
        }
        String cast = "@::" + SharedDuckDb.typeName(to);
        if (!from.equals(Type.DOUBLE)) {
            return from.scale() <= to.scale() ? value : unless(cast + " <> @", "@", value);
        }
        String differs = cast + "::double <> @ and printf('%.14e', " + cast + "::double) <> printf('%.14e', @)";
        return fill(
                "case when abs(@) >= 1e" + (DoubleDigits.EXACT.getPrecision() - to.scale() - 1) + " then " + DECLINE
                        + " when " + cast + "::double = @ then @ when " + differs + " then " + DECLINE + " else @ end",
                value);
    }

    /** A timestamp in UTC as local time, by the JVM's rules for the zone rather than by DuckDB's own copy of them. */
    private String local(String utc) {
        if (zone.isFixedOffset()) {
            int seconds = zone.getOffset(Instant.EPOCH).getTotalSeconds();
            return seconds == 0 ? utc : "(" + utc + ") + to_seconds(" + seconds + ")";
        }
        return byPeriod(utc, start -> "t + to_seconds(" + zone.getOffset(start).getTotalSeconds() + ")");
    }

    /** What {@link Offsets} keeps beside a timestamp in UTC. */
    public String offsets(String utc) {
        return byPeriod(utc, start -> {
            long first = Offsets.at(start, zone);
            int offset = zone.getOffset(start).getTotalSeconds();
            long repeatEnd = start.getEpochSecond() + (first - offset) / Offsets.REPEAT;
            return "case when t is not null then " + offset + " + " + Offsets.REPEAT + " * greatest(0, " + repeatEnd
                    + " - epoch_us(t) // 1000000) end";
        });
    }

    /** A value that depends on the period between two clock changes that a timestamp {@code t} in UTC is in. */
    private String byPeriod(String utc, Function<Instant, String> value) {
        List<Instant> starts = new ArrayList<>(List.of(FIRST_MAPPED));
        ZoneOffsetTransition next = zone.nextTransition(FIRST_MAPPED);
        while (next != null && next.getInstant().isBefore(LAST_MAPPED)) {
            starts.add(next.getInstant());
            next = zone.nextTransition(next.getInstant());
        }
        String shifted =
                unless("t < " + literal(FIRST_MAPPED) + " or t >= " + literal(LAST_MAPPED), search(starts, value), "t");
        return "list_transform([" + utc + "], lambda t: " + shifted + ")[1]";
    }

    /** A binary search for {@code t} among the periods that begin at {@code starts}. */
    private static String search(List<Instant> starts, Function<Instant, String> value) {
        if (starts.size() == 1) {
            return value.apply(starts.get(0));
        }
        int half = starts.size() / 2;
        return "case when t < " + literal(starts.get(half)) + " then " + search(starts.subList(0, half), value)
                + " else " + search(starts.subList(half, starts.size()), value) + " end";
    }

    private static String literal(Instant instant) {
        return "timestamp '" + Values.format(LocalDateTime.ofInstant(instant, ZoneOffset.UTC)) + "'";
    }

    private static String unless(String condition, String result, String value) {
        return fill("case when " + condition + " then " + DECLINE + " else " + result + " end", value);
    }

    private static String fill(String template, String value) {
        return template.replace("@", value);
    }
}
