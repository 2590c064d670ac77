package dev.loadstar.internal.state;

import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.sql.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * What is in a warehouse.
 *
 * @param shapes the tables that loadstar created, whether or not they are still there
 * @param batches by source, in source order
 * @param relations the tables and views that are there, whoever made them
 * @param sources how each source was last staged
 */
public record State(
        Map<String, Table> shapes,
        Map<String, Published> published,
        Map<String, List<StagedBatch>> batches,
        Set<String> relations,
        Map<String, StagedSource> sources,
        Map<String, Provenance> provenance) {
    public static final State EMPTY = new State(Map.of(), Map.of(), Map.of(), Set.of());

    /** A state in which no source has a mark. */
    public State(
            Map<String, Table> shapes,
            Map<String, Published> published,
            Map<String, List<StagedBatch>> batches,
            Set<String> relations) {
        this(shapes, published, batches, relations, Map.of(), Map.of());
    }

    /** The shape of one of loadstar's tables, if it is there. */
    public Optional<Table> existing(String table) {
        return Optional.ofNullable(shapes.get(table)).filter(shape -> relations.contains(table));
    }

    public Optional<Published> publishedOf(String table) {
        return Optional.ofNullable(published.get(table));
    }

    public List<StagedBatch> batchesOf(String source) {
        return batches.getOrDefault(source, List.of());
    }

    public StagedSource sourceOf(String source) {
        return sources.getOrDefault(source, StagedSource.NEW);
    }

    /** A source's staging table, if it is there. */
    public Optional<Table> stagingOf(String source) {
        return existing(TableNames.staging(source));
    }

    public Provenance provenanceOf(String source) {
        return provenance.getOrDefault(source, Provenance.NONE);
    }

    /** The same, as a build of some of the tables sees it: the others are neither its own nor to be dropped. */
    public State only(Set<String> tables) {
        Map<String, Table> own = new LinkedHashMap<>(shapes);
        own.keySet().retainAll(tables);
        return new State(own, published, batches, relations, sources, provenance);
    }

    /** The highest batch id that anything refers to. */
    public long highestBatch() {
        return LongStream.concat(
                        batches.values().stream().flatMap(List::stream).mapToLong(StagedBatch::id),
                        published.values().stream()
                                .flatMap(table -> table.basis().batches().stream())
                                .mapToLong(Long::longValue))
                .max()
                .orElse(0);
    }
}
