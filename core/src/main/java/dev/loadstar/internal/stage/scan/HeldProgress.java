package dev.loadstar.internal.stage.scan;

import dev.loadstar.ledger.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** One source's progress. While it works ahead of its turn that is held back, so that listeners hear one source at a time. */
final class HeldProgress implements Progress {
    private final Progress listener;
    private final List<Runnable> held = new ArrayList<>();
    private boolean holding;
    private boolean endsInCount;

    HeldProgress(Progress listener) {
        this.listener = listener;
    }

    synchronized void hold() {
        holding = true;
    }

    /** Passes on what was held, and from now on everything. */
    synchronized void release() {
        holding = false;
        endsInCount = false;
        held.forEach(Runnable::run);
        held.clear();
    }

    @Override
    public void started(String step) {
        pass(() -> listener.started(step), false);
    }

    @Override
    public void advanced(long done, OptionalLong total, Progress.Measure measure) {
        pass(() -> listener.advanced(done, total, measure), true);
    }

    @Override
    public void finished(String step, Duration took) {
        pass(() -> listener.finished(step, took), false);
    }

    @Override
    public void warned(String message) {
        pass(() -> listener.warned(message), false);
    }

    /** Of counts that follow each other, only the last is kept. */
    private synchronized void pass(Runnable event, boolean isCount) {
        if (!holding) {
            event.run();
            return;
        }
        if (isCount && endsInCount) {
            held.remove(held.size() - 1);
        }
        held.add(event);
        endsInCount = isCount;
    }
}
