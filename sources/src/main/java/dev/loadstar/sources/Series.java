package dev.loadstar.sources;

import dev.loadstar.internal.base.Lists;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Paths or sheet names that differ only in numbers and months, and the globs that may pick them. */
final class Series {
    private static final String NUMBER = "\\d(?:[\\d_-]*\\d)?";
    private static final String IN_LAST_PART = "(?=[^/]*(?:$|\\.zip/))";

    /** A number or a date in a path's last part, or in the name of the archive that it is in. */
    private static final Pattern SERIAL = Pattern.compile("(?i)" + NUMBER + IN_LAST_PART);

    private static final Pattern PERIOD = Pattern.compile("(?i)" + NUMBER
            + "|(?:(?<!\\p{L})|(?-i:(?<=\\p{Ll})(?=\\p{Lu})))(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
            + "|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?!\\p{L})");

    private Series() {}

    /** The name with a star for each number of its last part. */
    static String numbered(String name) {
        return SERIAL.matcher(name).replaceAll("*");
    }

    /** What all names of a series have in common. */
    static String shape(String name) {
        // A name may have a star of its own, which must not count as a period.
        return PERIOD.matcher(name.replace("*", "\0")).replaceAll("*");
    }

    /** Globs for names of one shape, the widest first. A folder that they all share stays as it is. */
    static List<String> globs(List<String> names) {
        return List.of(glob(names, false), glob(names, true)).stream()
                .distinct()
                .toList();
    }

    private static String glob(List<String> names, boolean byLength) {
        List<List<String>> periods = Lists.map(
                names,
                name -> PERIOD.matcher(name).results().map(MatchResult::group).toList());
        StringBuilder glob = new StringBuilder();
        Matcher period = PERIOD.matcher(names.get(0));
        for (int i = 0; period.find(); i++) {
            int place = i;
            List<String> values = Lists.map(periods, each -> each.get(place));
            String first = period.group();
            boolean even = byLength && values.stream().allMatch(value -> value.length() == first.length());
            period.appendReplacement(
                    glob, values.stream().allMatch(first::equals) ? first : even ? "?".repeat(first.length()) : "*");
        }
        String found = period.appendTail(glob).toString();
        // Two stars in a row would pass into folders.
        return (byLength ? found : numbered(found)).replaceAll("\\*+", "*");
    }
}
