package dev.loadstar.internal.base.text;

import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A database's URL as hosts give it out: {@code ENGINE://LOGIN@HOST:PORT,HOST:PORT/DATABASE?QUERY}. The parts are still
 * encoded, and empty if they are left out. The login and the query are secrets.
 */
public record ServerUri(String scheme, String login, String hosts, String database, String query) {
    public static final String ADVICE = "Write it as ENGINE://HOST:PORT/DATABASE, with any USER:PASSWORD@ before the"
            + " host. Percent-encode all but the letters and digits of a password.";

    private static final String HOST = "(?:[\\w.-]++|\\[[\\p{XDigit}:.]++])(?::\\d{1,5})?";
    private static final Pattern FORM = Pattern.compile("([A-Za-z][\\w+]*+)://(?:([^/?\\s]*)@)?(" + HOST + "(?:," + HOST
            + ")*+)(?:/([^/?@&;=\\s]*+))?(?:\\?(.*))?");

    /** In a query, this is the end of a login whose password has a bare ? in it. */
    private static final Pattern STRAY_AT = Pattern.compile("(?:^|&)(?!user=|password=)[^&@]*+@");

    /** Empty if the text has another form, or leaves a doubt as to where its password ends. */
    public static Optional<ServerUri> parse(String text) {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        String query = Objects.toString(parts.group(5), "");
        return Optional.of(new ServerUri(
                        parts.group(1),
                        Objects.toString(parts.group(2), ""),
                        parts.group(3),
                        Objects.toString(parts.group(4), ""),
                        query))
                .filter(uri -> !STRAY_AT.matcher(query).find());
    }

    /** Without its secrets. */
    @Override
    public String toString() {
        return scheme + "://" + hosts + "/" + database;
    }
}
