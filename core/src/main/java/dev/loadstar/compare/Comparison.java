package dev.loadstar.compare;

import dev.loadstar.ledger.Ledger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One model built on several backends.
 *
 * @param differences the first rows on which a backend disagrees with the first one; empty if all agree
 * @param withinTolerance the tables whose checksums differ, but only through the last digits of sums of doubles
 */
public record Comparison(
        List<Build> builds, List<Difference> differences, Set<String> withinTolerance, List<Query> queries) {

    /**
     * One saved query.
     *
     * @param times by backend; one that cannot run the query's SQL is left out
     * @param agrees whether those that ran it gave the same rows
     */
    public record Query(String name, long rows, Map<String, Duration> times, boolean agrees) {}

    /**
     * One backend's build.
     *
     * @param checksums by table, in the ledger's order
     */
    public record Build(Ledger ledger, long bytes, Map<String, String> checksums) {}

    /** A row that one backend has and another lacks, written for a person. For a saved query, {@code table} is "query NAME". */
    public record Difference(String table, String backend, String lackingBackend, String row) {}

    public boolean agrees() {
        return builds.stream()
                        .flatMap(build -> build.checksums().keySet().stream())
                        .allMatch(this::agreesOn)
                && queries.stream().allMatch(Query::agrees);
    }

    public boolean agreesOn(String table) {
        return withinTolerance.contains(table)
                || builds.stream()
                                .map(build -> build.checksums().get(table))
                                .distinct()
                                .count()
                        == 1;
    }
}
