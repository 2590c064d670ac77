package dev.loadstar.compare;

import dev.loadstar.ledger.Ledger;
import java.util.List;
import java.util.Map;

/**
 * One model built on several backends.
 *
 * @param differences the first rows on which a backend disagrees with the first one; empty if all agree
 */
public record Comparison(List<Build> builds, List<Difference> differences) {
    /**
     * One backend's build.
     *
     * @param checksums by table, in the ledger's order
     */
    public record Build(Ledger ledger, long bytes, Map<String, String> checksums) {}

    /** A row that one backend has and another lacks, written for a person. */
    public record Difference(String table, String backend, String lackingBackend, String row) {}

    public boolean agrees() {
        return builds.stream().map(Build::checksums).distinct().count() == 1;
    }
}
