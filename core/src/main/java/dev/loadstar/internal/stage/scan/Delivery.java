package dev.loadstar.internal.stage.scan;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.model.Incremental;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.state.Provenance;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.StagedSource;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.Unit;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Where a source's units come from, and how they follow from those that are staged: all that can be judged without
 * reading a row.
 *
 * @param formerPlace the place that the staged rows are from, if that is another
 */
public record Delivery(
        Incremental.Kind kind,
        SourceLocation place,
        Optional<String> formerPlace,
        String folder,
        FileMatching succession) {
    private static final String UNNAMED = "another place";

    /** Of a query, or of a source that is taken as it is staged. */
    static Delivery none() {
        return new Delivery(
                Incremental.Kind.NONE, new SourceLocation(List.of()), Optional.empty(), "", FileMatching.none());
    }

    /** Of a table of the warehouse, whose batches hold the fingerprint of its name. */
    static Delivery ofTable(SourceModel model, String table, State state) {
        List<StagedBatch> stored = state.batchesOf(model.name().text());
        SourceLocation place = SourceLocation.table(table);
        boolean alike = stored.stream().anyMatch(batch -> batch.reader().contains(Fingerprint.of(table)));
        return new Delivery(
                model.incremental().kind(), place, former(model, place, state, alike), "", FileMatching.none());
    }

    static Delivery of(
            SourceModel model, Source source, List<Unit> units, Path project, State state, StagingOptions options) {
        SourceSpec spec = model.spec().orElseThrow();
        Origin origin = spec.origin();
        Incremental incremental = model.incremental();
        boolean asPublished = state.publishedOf(TableNames.staging(spec.name()))
                .map(published -> published.basis().definition().equals(Fingerprint.of(Definitions.origin(origin))))
                .orElse(true);
        Provenance before = state.provenanceOf(spec.name());
        List<StagedBatch> all = state.batchesOf(spec.name());
        boolean local = origin instanceof Origin.Local;
        FileNames names = new FileNames(project, origin, units, all, before);
        // What mirrored another folder is no part of what accumulates from this one.
        boolean unrelated = incremental.keepsFiles() && !asPublished && growthOf(model, state) == IncrementalMode.WHOLE;
        List<StagedBatch> stored = all.stream()
                .filter(batch -> !incremental.keepsFiles() || Retention.isFile(batch, model, state))
                .filter(batch -> !unrelated || names.isInside(batch.unit().name()))
                .filter(batch -> !options.forgets(spec.name(), batch))
                .toList();
        SourceLocation place = !local
                ? SourceLocation.of(origin, project)
                : incremental.keepsFiles() ? SourceLocation.folder(project, names.folder()) : SourceLocation.ANY_FOLDER;
        boolean hasFiles = local || origin instanceof Origin.Remote;
        boolean alike = !before.place().isEmpty()
                || asPublished
                || place.equals(SourceLocation.ANY_FOLDER)
                || (hasFiles
                        && all.stream()
                                .anyMatch(batch -> names.isInside(batch.unit().name())));
        FileMatching succession = FileMatching.of(incremental, units, stored, before, names, source::continues);
        Delivery delivery =
                new Delivery(incremental.kind(), place, former(model, place, state, alike), names.folder(), succession);
        // This comes before the columns are looked for, which half a file may not have.
        if (!model.mayShrink() && !options.allowLoss() && delivery.formerPlace().isEmpty()) {
            delivery.refuseCutFiles(spec, source);
        }
        return delivery;
    }

    private static IncrementalMode growthOf(SourceModel model, State state) {
        return state.sources()
                .getOrDefault(model.name().text(), StagedSource.NEW)
                .growth();
    }

    /** A warehouse of an earlier format has no places, so it takes whether the source seems to be where it was. */
    private static Optional<String> former(SourceModel model, SourceLocation place, State state, boolean alike) {
        String name = model.name().text();
        List<String> before = state.provenanceOf(name).place();
        if (growthOf(model, state) == IncrementalMode.WHOLE
                || state.batchesOf(name).isEmpty()) {
            return Optional.empty();
        }
        return before.isEmpty()
                ? Optional.of(UNNAMED).filter(any -> !alike)
                : Optional.of(before.get(0)).filter(any -> place.differsFrom(before));
    }

    public boolean isCutShort(Unit unit, Source source) {
        return succession
                .previous(unit)
                .filter(last -> source.isCutShort(unit, last.unit()))
                .isPresent();
    }

    private void refuseCutFiles(SourceSpec spec, Source source) {
        for (Unit unit : succession.units()) {
            if (!succession.reusesName(unit) && isCutShort(unit, source)) {
                throw new LoadstarException(
                        Fault.ENVIRONMENT,
                        "Source '" + spec.name() + "': " + unit.name()
                                + " ends in mid-line and is shorter than it was, so it seems to be half written; nothing was staged.\nBuild again"
                                + (spec.origin() instanceof Origin.Remote ? " with --refresh" : "")
                                + " once it is complete. If it is, build once with --allow-loss, or set `may_shrink: true` on the source.");
            }
        }
    }

    /** Refuses to add to what has accumulated from another place, or to replace an archived file. */
    public void check(String source, StagingOptions options) {
        if (formerPlace.isPresent() && !options.moved().contains(source)) {
            throw new LoadstarException(
                    Fault.MODEL,
                    "Source '" + source + "' was staged from " + formerPlace.get() + ", and now reads "
                            + place.names().get(0)
                            + ". It is incremental, so the rows of both would be mixed for good.\n"
                            + "If it is the same source, build once with --moved " + source
                            + ". To try other data, build elsewhere with --schema or --url.");
        }
        for (Unit unit : succession.units()) {
            if (kind == Incremental.Kind.FILES && succession.reusesName(unit)) {
                StagedBatch old = succession.replaced(unit).orElseThrow();
                throw new LoadstarException(
                        Fault.DATA,
                        "Source '" + source + "': " + unit.name()
                                + " was gone, and is back with other content. It would replace the "
                                + Counts.of(old.rows(), "row") + " staged under that name; nothing was staged.\n"
                                + "To keep both, rename the new file or set `incremental: deliveries`. If it corrects the old one, build once with --forget "
                                + source + ":" + old.unit().name() + ".");
            }
        }
    }

    public Provenance provenance(String publication, Map<String, Provenance.Size> replaced) {
        boolean deliveries = kind == Incremental.Kind.DELIVERIES;
        Set<String> gone = deliveries || kind == Incremental.Kind.FILES ? succession.gone() : Set.of();
        return new Provenance(
                place.names(),
                folder,
                deliveries,
                gone,
                succession.absorbed(),
                replaced.isEmpty() ? "" : publication,
                replaced);
    }
}
