package dev.loadstar.state;

import dev.loadstar.ledger.Ledger;
import dev.loadstar.state.RunHistory.Run;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A warehouse's run history. Each call only reads, holds nothing open afterwards, and makes no build fail. */
public abstract class PastRuns {
    /**
     * The latest runs, newest first.
     *
     * @param whole false if a build keeps readers out of the warehouse, so that only its own run is known
     * @param failing by run, the checks that only warn and did not hold, each as table.check
     */
    public record Listing(List<Run> runs, boolean whole, Map<Long, List<String>> failing) {
        public List<String> failingIn(Run run) {
            return failing.getOrDefault(run.number(), List.of());
        }
    }

    /** One run. Its steps and tables are recorded when it ends, and its error may quote rows. */
    public record Detail(
            Run run,
            List<Ledger.Timing> steps,
            List<Ledger.Entry> tables,
            Optional<String> error,
            List<String> failing) {}

    public abstract Listing latest(int most);

    public abstract Detail get(long number);
}
