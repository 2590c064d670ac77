package dev.loadstar.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.star.Growth;
import dev.loadstar.star.Staging;
import dev.loadstar.state.Published;
import dev.loadstar.state.State;
import dev.loadstar.text.Counts;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Facts mirror their source, so a delivery that is cut short would quietly delete them. The yardstick is what was
 * published: a bad file that a failed build staged can be taken away again without a flag.
 */
record ShrinkGuard(Staging staging, Published published) {
    private static final int FEWEST_ROWS_TO_JUDGE = 100;
    private static final int MOST_NAMED = 5;

    /** Empty for a source that is free to shrink. */
    static Optional<ShrinkGuard> of(Staging staging, State state, StagingOptions options) {
        return state.publishedOf(staging.table().name())
                .filter(published -> staging.growth() == Growth.WHOLE && !options.allowLoss() && !staging.mayShrink())
                .map(published -> new ShrinkGuard(staging, published));
    }

    /** A file that has only been renamed is not lost, nor is one that the model no longer asks for. */
    void checkUnits(List<Unit> units) {
        if (!published.basis().definition().equals(staging.origin())) {
            return;
        }
        Map<String, String> gone = new LinkedHashMap<>(published.basis().units());
        List<String> arrived = units.stream()
                .filter(unit -> gone.remove(unit.name()) == null)
                .map(Unit::content)
                .collect(Collectors.toCollection(ArrayList::new));
        gone.values().removeIf(arrived::remove);
        if (!gone.isEmpty()) {
            String named = gone.keySet().stream().limit(MOST_NAMED).collect(Collectors.joining(", "));
            throw refusal("has lost " + Counts.of(gone.size(), "file") + ": " + named
                    + (gone.size() > MOST_NAMED ? ", ..." : ""));
        }
    }

    void checkRows(long rows, long rejected) {
        long before = published.rows();
        String aside = rejected > 0 ? " (and " + Counts.of(rejected, "row") + " with bad values)" : "";
        if (rows == 0 && before > 0) {
            throw refusal("came back empty" + aside + "; it had " + Counts.of(before, "row"));
        }
        if (before >= FEWEST_ROWS_TO_JUDGE && (before - rows) * 10 > before) {
            throw refusal("has " + Counts.of(rows, "row") + aside + " where it had " + Counts.of(before, "row")
                    + ", a loss of over a tenth");
        }
    }

    private LoadstarException refusal(String what) {
        return new LoadstarException(
                Fault.DATA,
                "Source '" + staging.name() + "' " + what
                        + ". Facts mirror their source, so they would lose those rows; nothing was staged.\n"
                        + "If the delivery is incomplete, restore it. If this is right, build once with --allow-loss, or set `may_shrink: true` on the source.");
    }
}
