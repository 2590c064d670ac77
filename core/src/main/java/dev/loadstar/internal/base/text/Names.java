package dev.loadstar.internal.base.text;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Matches the model's names with a source's, and suggests the right name for a wrong one. */
public final class Names {
    /** The longest name that every engine keeps whole, in bytes. */
    public static final int LONGEST = 63;

    /** The order of text on every backend, which differs from {@code compareTo} above U+FFFF. */
    public static final Comparator<String> CODE_POINT_ORDER = (left, right) -> {
        for (int i = 0; i < Math.min(left.length(), right.length()); i++) {
            if (left.charAt(i) != right.charAt(i)) {
                return Integer.compare(left.codePointAt(i), right.codePointAt(i));
            }
        }
        return Integer.compare(left.length(), right.length());
    };

    private static final Pattern WORD_START =
            Pattern.compile("(?<=[\\p{Ll}\\p{N}])(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}(?!s(?!\\p{Ll}))\\p{Ll})");
    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]+");
    private static final int READ_AT_A_GLANCE = 20;
    private static final int MOST_LISTED = 100;
    private static final String GZIP = ".gz";

    private Names() {}

    /** {@code PULocationID} and {@code "PU location-id"} both give {@code pu_location_id}. */
    public static String snakeCase(String name) {
        String words = WORD_START
                .matcher(Normalizer.normalize(name, Normalizer.Form.NFC))
                .replaceAll(" ");
        return PUNCTUATION
                .matcher(words.toLowerCase(Locale.ROOT))
                .replaceAll(" ")
                .strip()
                .replace(' ', '_');
    }

    /** What is left of a name without letter case, spaces and punctuation. */
    public static String loose(String name) {
        return snakeCase(name).replace("_", "");
    }

    /** A file's name without a last {@code .gz}, in any letter case. */
    public static String uncompressed(String file) {
        int end = file.length() - GZIP.length();
        return file.regionMatches(true, end, GZIP, 0, GZIP.length()) ? file.substring(0, end) : file;
    }

    /** A name, with a number if that is what it takes to be none of some others, to which it is added. */
    public static String unused(String name, Set<String> taken) {
        String free = name;
        for (int number = 2; !taken.add(free); number++) {
            free = name + "_" + number;
        }
        return free;
    }

    /** {@code a, b and 3 more}. */
    public static String firstOf(List<String> names, int most) {
        String first = names.stream().limit(most).collect(Collectors.joining(", "));
        return names.size() > most ? first + " and " + (names.size() - most) + " more" : first;
    }

    /** The advice that follows an unknown name: the nearest valid one, or else the choice. */
    public static String suggest(String wrong, Collection<String> valid) {
        if (valid.isEmpty()) {
            return "There are none to choose from.";
        }
        Optional<String> meant = meant(wrong, valid);
        if (meant.isPresent()) {
            return "Did you mean '" + meant.get() + "'?";
        }
        if (valid.size() <= READ_AT_A_GLANCE) {
            return "Choose from: " + String.join(", ", valid) + ".";
        }
        // A long list starts with the names that may fit, and is cut only after them.
        Set<String> listed =
                valid.stream().filter(name -> isAkin(wrong, name)).collect(Collectors.toCollection(LinkedHashSet::new));
        if (valid.size() > MOST_LISTED) {
            listed.add(nearest(wrong, valid));
        }
        int most = Math.max(MOST_LISTED, listed.size());
        listed.addAll(valid);
        return "Choose from: " + firstOf(List.copyOf(listed), most) + ".";
    }

    /** Whether a word of one name is in the other, or is misspelt there. */
    private static boolean isAkin(String wrong, String name) {
        List<String> theirs = words(name);
        return words(wrong).stream()
                        .anyMatch(word -> loose(name).contains(word)
                                || meant(word, theirs).isPresent())
                || theirs.stream().anyMatch(loose(wrong)::contains);
    }

    /** Without those so short that they are found everywhere. */
    private static List<String> words(String name) {
        List<String> words = List.of(snakeCase(name).split("_", -1));
        return words.stream()
                .filter(word -> word.length() > 2 || (words.size() == 1 && word.length() == 2))
                .toList();
    }

    /** The valid name that a wrong one is a typo of, if any is that close. */
    public static Optional<String> meant(String wrong, Collection<String> valid) {
        if (valid.isEmpty()) {
            return Optional.empty();
        }
        String wanted = loose(wrong);
        String nearest = nearest(wrong, valid);
        boolean close = distance(wanted, loose(nearest)) <= Math.max(1, (wanted.length() + 1) / 3);
        return close ? Optional.of(nearest) : Optional.empty();
    }

    private static String nearest(String wrong, Collection<String> valid) {
        String wanted = loose(wrong);
        return Collections.min(valid, Comparator.comparingInt(name -> distance(wanted, loose(name))));
    }

    /** Edits between two names, a swap of neighbours counting as one. */
    private static int distance(String left, String right) {
        int rows = Math.min(left.length(), LONGEST);
        int columns = Math.min(right.length(), LONGEST);
        int[][] edits = new int[rows + 1][columns + 1];
        for (int i = 0; i <= rows; i++) {
            for (int j = 0; j <= columns; j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int replaced = edits[i - 1][j - 1] + (left.charAt(i - 1) == right.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(replaced, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && left.charAt(i - 1) == right.charAt(j - 2)
                        && left.charAt(i - 2) == right.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[rows][columns];
    }
}
