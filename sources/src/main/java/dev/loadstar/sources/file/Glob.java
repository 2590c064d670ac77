package dev.loadstar.sources.file;

import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A pattern of {@code *}, {@code ?} and {@code **}. Every other character stands for itself. */
public final class Glob {
    private static final Pattern PART = Pattern.compile("\\*\\*+/?|[*?]|[^*?]+");

    private Glob() {}

    public static boolean hasWildcard(String text) {
        return text.contains("*") || text.contains("?");
    }

    /** For paths, in which only {@code **} passes a slash. */
    static Pattern ofPaths(String glob) {
        return compile(glob, "[^/]", 0);
    }

    /** For names in any letter case. */
    public static Pattern ofNames(String glob) {
        return compile(glob, ".", Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
    }

    private static Pattern compile(String glob, String letter, int flags) {
        StringBuilder regex = new StringBuilder();
        PART.matcher(glob)
                .results()
                .map(MatchResult::group)
                .forEach(part -> regex.append(
                        switch (part) {
                            case "?" -> letter;
                            case "*" -> letter + "*";
                            default ->
                                !part.startsWith("*") ? Pattern.quote(part) : part.endsWith("/") ? "(?:.*/)?" : ".*";
                        }));
        return Pattern.compile(regex.toString(), flags | Pattern.DOTALL);
    }
}
