package dev.loadstar.internal.expression.render;

import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** Casts from text, for an engine that has regular expressions and whose own casts accept too much. */
public interface PatternCasts extends CastRenderer {
    /** The days of the calendar, so that no cast meets 30 February. */
    String DATE = "(?:(?:[1-9][0-9]{3}|0[1-9][0-9]{2}|00[1-9][0-9]|000[1-9])-"
            + "(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)"
            + "|(?:[0-9]{2}(?:0[48]|[2468][048]|[13579][26])|(?:0[48]|[2468][048]|[13579][26])00)-02-29)";

    /** A text of the form {@link StrictText#NUMBER} as a number of the type, or NULL if that cannot hold it. */
    String parseNumber(String text, Type type);

    /** A text that is known to be a date, a time or a timestamp, as one. A date may be followed by its midnight. */
    default String parseMoment(String text, Type type) {
        return cast(text, type);
    }

    @Override
    default String parse(String text, Cast cast) {
        Type type = cast.type();
        if (!type.isNumber()) {
            boolean isTime = type.equals(Type.TIME);
            String clock = type.equals(Type.DATE) ? StrictText.MIDNIGHT : StrictText.TIME;
            String pattern = isTime ? clock : DATE + "(?:[ T]" + clock + ")?";
            // Cut after the microseconds, which an engine might round into the next day.
            String cut = fill("substr({0}, 1, {1})", text, isTime ? 15 : 26);
            return fill("case when {0} then {1} end", fill(Template.MATCHES, text, pattern), parseMoment(cut, type));
        }
        String any = fill(
                "when length({0}) <= {1} and {2} then {3}",
                text,
                StrictText.LONGEST_NUMBER,
                fill(Template.MATCHES, text, StrictText.NUMBER),
                parseNumber(text, type));
        int whole = type.kind() == Type.Kind.DECIMAL ? type.wholeDigits() : 18;
        int places = type.equals(Type.DOUBLE) ? 20 : type.scale();
        String plain = "-?" + (whole == 0 ? "0" : "[0-9]{1," + whole + "}")
                + (places == 0 ? "" : "(?:[.][0-9]{1," + places + "})?");
        return fill("case when {0} then {1} {2} end", fill(Template.MATCHES, text, plain), cast(text, type), any);
    }

    @Override
    default String instant(String text, ZoneId zone) {
        return fill(
                "case when {0} and substr({1}, 1, 4) not in ('0001', '9999') then {2} end",
                fill(Template.MATCHES, text, DATE + "[ T]" + StrictText.TIME + StrictText.OFFSET),
                text,
                localTime(text, zone));
    }

    /** A text that is known to be a timestamp with an offset, as the timestamp that clocks in a zone showed then. */
    default String localTime(String text, ZoneId zone) {
        // Seconds are added and the fraction is cut, since an engine might need the former and round the latter.
        String whole = fill(
                "regexp_replace(regexp_replace({0}, {1}, {2}), {3}, {4})",
                text,
                text("^(.{16}) ?([Z+-])"),
                text("\\1:00\\2"),
                text("^(.{19}(?:[.][0-9]{1,6})?)[0-9]* ?"),
                text("\\1"));
        // Engines read the name +02:00 with the opposite sign.
        return zone instanceof ZoneOffset fixed
                ? fill(
                        "(timezone('UTC', cast({0} as timestamptz)) + interval '{1} seconds')",
                        whole, fixed.getTotalSeconds())
                : fill("timezone({1}, cast({0} as timestamptz))", whole, text(zone.getId()));
    }
}
