package dev.loadstar.internal.run;

import dev.loadstar.internal.base.text.Counts;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The days that are missing among those that it is given in order. */
final class Gaps {
    private static final int MOST_SHOWN = 20;

    private record Gap(LocalDate first, LocalDate last) {}

    private final List<Gap> shown = new ArrayList<>();
    private LocalDate first = LocalDate.MAX;
    private LocalDate last = LocalDate.MAX;
    private long gaps;
    private long missing;

    /** The days without rows since the last that had some. They are missing only if another such follows. */
    private final List<LocalDate> empty = new ArrayList<>();

    void add(LocalDate day) {
        if (day.isBefore(first)) {
            first = day;
        }
        if (ChronoUnit.DAYS.between(last, day) > 1) {
            note(new Gap(last.plusDays(1), day.minusDays(1)));
        }
        last = day;
    }

    /** Takes each day of a calendar that need not have them all, such as one of working days. */
    void addListed(LocalDate day, boolean hasRows) {
        if (hasRows) {
            empty.forEach(missed -> note(new Gap(missed, missed)));
            empty.clear();
            first = day.isBefore(first) ? day : first;
            last = day;
        } else if (day.isAfter(first)) {
            empty.add(day);
        }
    }

    private void note(Gap gap) {
        missing += ChronoUnit.DAYS.between(gap.first(), gap.last()) + 1;
        gaps++;
        if (shown.size() < MOST_SHOWN) {
            shown.add(gap);
        }
    }

    /** The missing days one by one, or as ranges if they are many; empty if there are none. */
    Optional<String> describe() {
        if (missing == 0) {
            return Optional.empty();
        }
        String days = shown.stream()
                .flatMap(gap -> missing <= MOST_SHOWN || gap.first().equals(gap.last())
                        ? gap.first().datesUntil(gap.last().plusDays(1)).map(LocalDate::toString)
                        : Stream.of(gap.first() + " to " + gap.last()))
                .collect(Collectors.joining(", "));
        return Optional.of("no row on " + Counts.of(missing, "day") + " between " + first + " and " + last + ": " + days
                + (gaps > shown.size() ? ", and " + Counts.of(gaps - shown.size(), "later gap") : ""));
    }
}
