package dev.loadstar.internal.base.text;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as the model writes them: {@code 90s}, {@code 15m}, {@code 36h}, {@code 2d}, {@code 1w}. */
public final class Durations {
    private static final Pattern WRITTEN = Pattern.compile("(\\d{1,9}) ?([smhdw])");
    private static final String UNITS = "smhdw";
    private static final List<Long> SECONDS = List.of(1L, 60L, 3_600L, 86_400L, 604_800L);

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        return Optional.of(WRITTEN.matcher(text))
                .filter(Matcher::matches)
                .map(match -> Duration.ofSeconds(
                        Long.parseLong(match.group(1)) * SECONDS.get(UNITS.indexOf(match.group(2)))));
    }

    /** In days and smaller units, such as {@code 1d 12h}. */
    public static String format(Duration duration) {
        StringJoiner parts = new StringJoiner(" ").setEmptyValue("0s");
        long left = duration.toSeconds();
        for (int unit = UNITS.indexOf('d'); unit >= 0; unit--) {
            if (left >= SECONDS.get(unit)) {
                parts.add(Long.toString(left / SECONDS.get(unit)) + UNITS.charAt(unit));
                left %= SECONDS.get(unit);
            }
        }
        return parts.toString();
    }
}
