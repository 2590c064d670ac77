package dev.loadstar.url;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.ServerUri;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A URL of either spelling, taken apart.
 *
 * @param server what stands between the scheme and the options: the hosts and the database, still encoded
 * @param options with the login among them
 */
record UrlParts(String server, List<Option> options) {
    private static final Set<String> ELSEWHERE = Set.of("host", "hostaddr", "port", "dbname", "socket");

    /** As hosts give it out: everything is percent-encoded, and a plus is a plus. */
    static UrlParts ofUri(String url) {
        ServerUri uri = ServerUri.parse(url).orElseThrow(UrlParts::malformed);
        List<Option> options = new ArrayList<>();
        String[] login = uri.login().split(":", 2);
        if (!login[0].isEmpty()) {
            options.add(new Option("user", decoded(login[0])));
        }
        if (login.length == 2) {
            options.add(new Option("password", decoded(login[1])));
        }
        for (Option option : options(uri.query(), UrlParts::decoded)) {
            if (ELSEWHERE.contains(option.key())) {
                throw option.refusal("is not taken. Name the host, the port and the database before the `?`.");
            }
            options.add(option);
        }
        return new UrlParts(uri.hosts() + "/" + uri.database(), options);
    }

    /** Splits what follows the scheme, and decodes values as the driver does. */
    static UrlParts ofJdbc(String rest, UnaryOperator<String> decoder) {
        String[] halves = rest.split("\\?", 2);
        // A login that is written anywhere but in the options would be shown as part of the place.
        if (halves[0].matches("(?s).*[@;&].*")) {
            throw Fault.MODEL.failure(
                    "A URL that starts with jdbc: takes no credentials before the host, and its options after a `?`."
                            + " Give `user` and `password` as options, or leave out the jdbc: prefix.");
        }
        return new UrlParts(halves[0], options(halves.length == 2 ? halves[1] : "", decoder));
    }

    private static List<Option> options(String query, UnaryOperator<String> decoder) {
        return Stream.of(query.split("&", -1))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> pair.split("=", 2))
                .map(pair -> new Option(decoder.apply(pair[0]), pair.length == 2 ? decoder.apply(pair[1]) : ""))
                .toList();
    }

    static String decoded(String text) {
        return formDecoded(text.replace("+", "%2B"));
    }

    static String formDecoded(String text) {
        try {
            return URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException quotesTheText) {
            throw Fault.MODEL.failure("The URL has a % that starts no escape. Write a % itself as %25.");
        }
    }

    static LoadstarException malformed() {
        return Fault.MODEL.failure("The URL is malformed. " + ServerUri.ADVICE);
    }
}
