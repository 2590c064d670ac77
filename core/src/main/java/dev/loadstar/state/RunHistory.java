package dev.loadstar.state;

import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.sql.Table;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The past builds, without their errors, which quote rows.
 *
 * @param runs the latest ones, oldest first, without those that only staged
 * @param loads by table, the last load that read something or left it empty, however long ago
 * @param statuses by run and table, for the latest runs that published. An earlier release recorded none
 * @param built by table, the last run that included it. Where an earlier release ran, the last that published
 * @param setback the last run that failed or was interrupted before one that published
 * @param earlier by number, the runs that {@code loads}, {@code built} and {@code setback} name, however long ago
 */
public record RunHistory(
        List<Run> runs,
        Map<String, Load> loads,
        Map<Long, Map<String, TableStatus>> statuses,
        Map<String, Long> built,
        Optional<Long> setback,
        Map<Long, Run> earlier) {
    /**
     * One build.
     *
     * @param status ok, staged, failed, interrupted or running
     * @param started in UTC
     * @param sizes the rows of each table after it
     * @param read the rows read from the sources, by it and by the runs that only staged just before it
     */
    public record Run(
            long number,
            String status,
            LocalDateTime started,
            Optional<Double> seconds,
            Map<String, Long> sizes,
            long read) {
        public boolean succeeded() {
            return status.equals("ok");
        }

        public boolean isRunning() {
            return status.equals("running");
        }

        /** The rows of the star after it, without staging and marts; empty if it published nothing. */
        public Optional<Long> starRows() {
            return sizes.entrySet().stream()
                    .filter(table -> !isA(Table.Kind.STAGING, table.getKey()) && !isA(Table.Kind.MART, table.getKey()))
                    .map(Map.Entry::getValue)
                    .reduce(Long::sum);
        }
    }

    /** One table's account in one run. */
    public record Load(long run, double seconds, Ledger.Entry entry) {}

    /**
     * How a table stood after a run that published.
     *
     * @param run the last run that included it, whether or not there was anything to load
     * @param failing its checks that only warn, and failed
     */
    public record TableStatus(long run, List<String> failing) {}

    /** Whether a run that published left some tables as they were, without looking at their input. */
    public boolean wasSelective(Run run) {
        Map<String, TableStatus> tables = statuses.getOrDefault(run.number(), Map.of());
        return !tables.isEmpty()
                && (run.sizes().keySet().stream()
                                .anyMatch(table -> !tables.containsKey(table) && !isA(Table.Kind.MART, table))
                        || tables.values().stream().anyMatch(status -> status.run() < run.number()));
    }

    /** The history records only names, and its tables may be long gone, so there is no {@link Table} to ask. */
    private static boolean isA(Table.Kind kind, String table) {
        return TableNames.kindSuggestedBy(table).equals(Optional.of(kind));
    }
}
