package dev.loadstar.cli.output;

import dev.loadstar.ledger.Progress;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.Timer;
import java.util.TimerTask;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The live line of one step: a bar that fills if the total is known and sweeps if not, the count, and the time. */
final class ProgressBar {
    private static final int CELLS = 24;
    private static final int SWEEP = 4;
    private static final long MILLIS_PER_FRAME = 100;

    private final Timer timer = new Timer("progress", true);
    private final long started = System.nanoTime();
    private volatile @Nullable Count count;

    private record Count(long done, OptionalLong total, Progress.Measure measure) {}

    ProgressBar(String step, BiConsumer<ProgressBar, String> screen) {
        TimerTask frame = new TimerTask() {
            @Override
            public void run() {
                screen.accept(ProgressBar.this, picture(step));
            }
        };
        timer.schedule(frame, MILLIS_PER_FRAME, MILLIS_PER_FRAME);
    }

    void advance(long done, OptionalLong total, Progress.Measure measure) {
        count = new Count(done, total, measure);
    }

    void close() {
        timer.cancel();
    }

    private String picture(String step) {
        Duration elapsed = Duration.ofNanos(System.nanoTime() - started);
        Count now = count;
        int from = 0;
        int to;
        if (now != null && now.total().orElse(0) > 0) {
            to = (int) Math.min(CELLS, CELLS * now.done() / now.total().getAsLong());
        } else {
            from = (int) (elapsed.toMillis() / MILLIS_PER_FRAME % (CELLS - SWEEP + 1));
            to = from + SWEEP;
        }
        return step + "  " + "░".repeat(from) + "█".repeat(to - from) + "░".repeat(CELLS - to) + "  "
                + (now == null ? "" : Amounts.of(now.done(), now.total(), now.measure()) + "  ")
                + elapsed.toSeconds() + " s";
    }
}
