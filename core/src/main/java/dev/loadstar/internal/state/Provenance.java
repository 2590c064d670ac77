package dev.loadstar.internal.state;

import dev.loadstar.internal.engine.Session;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the guards remember of a source beyond its batches. It commits with them.
 *
 * @param place the names of the place that it was staged from; none if that is not known
 * @param folder what its files' names began with
 * @param deliveries whether a file's earlier contents were kept
 * @param gone the staged files that a build has found gone
 * @param absorbed by a content that a longer delivery began with and replaced, the content that has its rows now
 * @param publication the fingerprint of the published batches for which {@code replaced} holds
 * @param replaced by file, or by a snapshot's day, what was published of it, where its batches no longer tell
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

    /** By source. A warehouse of an earlier format has none. */
    public static Map<String, Provenance> readAll(Session session, Set<String> relations) {
        Map<String, Provenance> all = new HashMap<>();
        if (relations.contains(ControlTable.PROVENANCE.name())) {
            ControlTable.PROVENANCE
                    .read(session, "source")
                    .forEach(row -> all.put(row.text(0), StateJson.provenance(row.text(1))));
        }
        return all;
    }

    /** The same, with these files gone too. */
    public Provenance withGone(Set<String> names) {
        Set<String> all = new HashSet<>(gone);
        all.addAll(names);
        return new Provenance(place, folder, deliveries, all, absorbed, publication, replaced);
    }

    public static void forget(Session session, String source) {
        ControlTable.PROVENANCE.delete(session, "source", source);
    }

    public void save(Session session, String source) {
        forget(session, source);
        ControlTable.PROVENANCE.insert(session, source, StateJson.write(this));
    }
}
