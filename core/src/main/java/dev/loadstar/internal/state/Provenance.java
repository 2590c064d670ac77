package dev.loadstar.internal.state;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Where a source's batches came from, as far as the batches themselves do not say. It commits with them.
 *
 * @param place the names by which the source's location was known; empty if that was not recorded
 * @param folder the prefix that its files' names had in common
 * @param deliveries whether a file's earlier contents were kept
 * @param gone the staged files that a build has found missing
 * @param absorbed from the content of a delivery that was later appended to, to the content that now holds its rows
 * @param publication the fingerprint of the published batches that {@code replaced} refers to
 * @param replaced the published size of each file, or snapshot's day, that has been staged anew since
 */
public record Provenance(
        List<String> place,
        String folder,
        boolean deliveries,
        Set<String> gone,
        Map<String, String> absorbed,
        String publication,
        Map<String, Size> replaced) {
    public static final Provenance NONE = new Provenance(List.of(), "", false, Set.of(), Map.of(), "", Map.of());

    /** The rows that were published, and at most how many of them staging has lost since. */
    public record Size(long rows, long missing) {}

    /** The same, with these files gone too. */
    public Provenance withGone(Set<String> names) {
        Set<String> all = new HashSet<>(gone);
        all.addAll(names);
        return new Provenance(place, folder, deliveries, all, absorbed, publication, replaced);
    }
}
