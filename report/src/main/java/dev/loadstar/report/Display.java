package dev.loadstar.report;

import dev.loadstar.model.MetricFormat;
import dev.loadstar.state.RunHistory.Run;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Shares, times and runs as a person reads them. */
final class Display {
    private static final MetricFormat SHARE = new MetricFormat("0.#%");
    private static final DateTimeFormatter MOMENT = DateTimeFormatter.ofPattern("d MMM uuuu, HH:mm", Locale.ENGLISH);

    private Display() {}

    /** Never 0% of something, nor 100% of less than all. */
    static String share(long part, long whole) {
        String shown = SHARE.show((double) part / Math.max(1, whole));
        return shown.equals("0%") && part > 0 ? "<0.1%" : shown.equals("100%") && part < whole ? ">99.9%" : shown;
    }

    static String seconds(double seconds) {
        long whole = Math.round(seconds);
        if (whole >= 60) {
            return whole / 60 + " min " + whole % 60 + " s";
        }
        return seconds < 1 ? Math.round(seconds * 1000) + " ms" : String.format(Locale.ROOT, "%.1f s", seconds);
    }

    static String run(Run run) {
        return "run " + run.number() + " (" + moment(run.started()) + ")";
    }

    static String moment(LocalDateTime utc) {
        return MOMENT.format(utc) + " UTC";
    }
}
