package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.state.Provenance;
import dev.loadstar.internal.state.Provenance.Size;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * What was last published of each of a source's files, or of each day of its snapshots. Staging may have moved on since,
 * in a build that failed or in {@code stage}.
 */
final class PublishedSizes {
    private final Set<Long> published;
    private final TreeMap<String, Size> sizes = new TreeMap<>();

    PublishedSizes(Staging staging, List<StagedBatch> stored, State state) {
        published = state.publishedOf(staging.table().name())
                .map(table -> table.basis().batches())
                .orElse(Set.of());
        sizes.putAll(sizesIn(stored));
        Provenance before = state.provenanceOf(staging.name());
        if (!stored.isEmpty() && before.publication().equals(publication())) {
            sizes.putAll(before.replaced());
        }
    }

    String publication() {
        return Fingerprint.of(Arrays.toString(
                published.stream().mapToLong(Long::longValue).sorted().toArray()));
    }

    /** Batch ids only grow, so none that is higher was published. */
    long lastBatch() {
        return published.stream().reduce(0L, Math::max);
    }

    Optional<Size> of(StagedBatch batch) {
        return Optional.ofNullable(sizes.get(keyOf(batch)));
    }

    /** The same day, or else the nearest earlier one. */
    Optional<Map.Entry<String, Size>> of(LocalDate day) {
        return Optional.ofNullable(sizes.floorEntry(day.toString()));
    }

    /**
     * The sizes that must be recorded, because these batches do not show them.
     *
     * @param inherited by file, the published size of the file that it continues or replaces
     */
    Map<String, Size> notDerivableFrom(List<StagedBatch> batches, Map<String, Size> inherited) {
        Map<String, Size> evident = sizesIn(batches);
        Map<String, Size> rest = new TreeMap<>();
        for (StagedBatch batch : batches) {
            String key = keyOf(batch);
            Size size = batch.asOf().isPresent() ? sizes.get(key) : inherited.get(key);
            if (size != null && !size.equals(evident.get(key))) {
                rest.put(key, size);
            }
        }
        return rest;
    }

    /** A snapshot's size is that of all its files, and a file's size is that of its last delivery. */
    private Map<String, Size> sizesIn(List<StagedBatch> batches) {
        Map<String, Size> found = new HashMap<>();
        batches.stream()
                .filter(batch -> published.contains(batch.id()))
                .forEach(batch -> found.merge(
                        keyOf(batch),
                        new Size(batch.rows(), 0),
                        (first, next) -> batch.asOf().isPresent() ? new Size(first.rows() + next.rows(), 0) : next));
        return found;
    }

    private static String keyOf(StagedBatch batch) {
        return batch.asOf().map(LocalDate::toString).orElse(batch.name());
    }
}
