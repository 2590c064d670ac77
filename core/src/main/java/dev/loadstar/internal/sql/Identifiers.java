package dev.loadstar.internal.sql;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The names in a definition that an engine keeps as text. They are given in lower case; literals hold none. */
public final class Identifiers {
    private static final Pattern TOKEN =
            Pattern.compile("'[^']*+'|--.*+|\"((?:[^\"]++|\"\")*+)\"|([\\p{L}_][\\p{L}\\p{N}_$]*+)");

    private Identifiers() {}

    public static Set<String> in(String definition) {
        return TOKEN.matcher(definition)
                .results()
                .flatMap(token -> name(token).stream())
                .collect(Collectors.toSet());
    }

    /** Puts SQL in the place of each name for which there is some. */
    public static String replace(
            String definition, Function<String, Optional<String>> replacement, boolean quotedOnly) {
        return TOKEN.matcher(definition)
                .replaceAll(token -> Matcher.quoteReplacement(name(token)
                        .filter(name -> !quotedOnly || token.group(1) != null)
                        .flatMap(replacement)
                        .orElse(token.group())));
    }

    private static Optional<String> name(MatchResult token) {
        return Optional.ofNullable(token.group(1))
                .or(() -> Optional.ofNullable(token.group(2)))
                .map(name -> name.replace("\"\"", "\"").toLowerCase(Locale.ROOT));
    }
}
