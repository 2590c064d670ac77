package dev.loadstar.internal.stage.scan;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.model.Incremental;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.state.Provenance;
import dev.loadstar.internal.state.StagedBatch;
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
 * How a source differs from what is staged, as far as can be told without reading a row.
 *
 * @param formerPlace where the staged rows came from, if the source has moved since
 * @param folder the prefix that its files' names have in common
 */
public record SourceChanges(
        Incremental.Kind kind,
        SourceLocation place,
        Optional<String> formerPlace,
        String folder,
        FileMatching matching) {
    private static final String UNNAMED = "another place";

    /** Of a query, or of a source that is taken as it is staged. */
    static SourceChanges none() {
        return new SourceChanges(
                Incremental.Kind.NONE, new SourceLocation(List.of()), Optional.empty(), "", FileMatching.none());
    }

    /** Of a table of the warehouse, whose batches hold the fingerprint of its name. */
    static SourceChanges ofTable(SourceModel model, String table, State state) {
        List<StagedBatch> stored = state.batchesOf(model.name().text());
        SourceLocation place = SourceLocation.table(table);
        boolean alike = stored.stream().anyMatch(batch -> batch.reader().contains(Fingerprint.of(table)));
        return new SourceChanges(
                model.incremental().kind(), place, former(model, place, state, alike), "", FileMatching.none());
    }

    static SourceChanges of(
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
        // When a source becomes incremental and changes its folder too, the old folder's files are not kept.
        boolean unrelated = incremental.keepsFiles()
                && !asPublished
                && state.sourceOf(spec.name()).mode() == IncrementalMode.WHOLE;
        List<StagedBatch> stored = all.stream()
                .filter(batch -> !incremental.keepsFiles() || Retention.isFile(batch, model, state))
                .filter(batch -> !unrelated || names.isInside(batch.name()))
                .filter(batch -> !options.forgets(spec.name(), batch))
                .toList();
        SourceLocation place = !local
                ? SourceLocation.of(origin, project)
                : incremental.keepsFiles() ? SourceLocation.folder(project, names.folder()) : SourceLocation.ANY_FOLDER;
        boolean hasFiles = local || origin instanceof Origin.Remote;
        boolean alike = !before.place().isEmpty()
                || asPublished
                || place.equals(SourceLocation.ANY_FOLDER)
                || (hasFiles && all.stream().anyMatch(batch -> names.isInside(batch.name())));
        FileMatching matching = FileMatching.of(incremental, units, stored, before, names, source::continues);
        SourceChanges changes = new SourceChanges(
                incremental.kind(), place, former(model, place, state, alike), names.folder(), matching);
        // This comes before the columns are looked for, which half a file may not have.
        if (!model.mayShrink() && !options.allowLoss() && changes.formerPlace().isEmpty()) {
            changes.refuseCutFiles(spec, source);
        }
        return changes;
    }

    /** A warehouse of an earlier format recorded no location; there {@code alike} says whether the source seems to be where it was. */
    private static Optional<String> former(SourceModel model, SourceLocation place, State state, boolean alike) {
        String name = model.name().text();
        List<String> before = state.provenanceOf(name).place();
        if (state.sourceOf(name).mode() == IncrementalMode.WHOLE
                || state.batchesOf(name).isEmpty()) {
            return Optional.empty();
        }
        return before.isEmpty()
                ? Optional.of(UNNAMED).filter(any -> !alike)
                : Optional.of(before.get(0)).filter(any -> place.differsFrom(before));
    }

    public boolean isCutShort(Unit unit, Source source) {
        return matching.previous(unit)
                .filter(last -> source.isCutShort(unit, last.unit()))
                .isPresent();
    }

    private void refuseCutFiles(SourceSpec spec, Source source) {
        for (Unit unit : matching.units()) {
            if (!matching.reusesName(unit) && isCutShort(unit, source)) {
                throw Fault.ENVIRONMENT.failure(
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
            throw Fault.MODEL.failure(
                    "Source '" + source + "' was staged from " + formerPlace.get() + ", and now reads "
                            + place.names().get(0)
                            + ". It is incremental, so the rows of both would be mixed for good.\n"
                            + "If it is the same source, build once with --moved " + source
                            + ". To try other data, build elsewhere with --schema or --url.");
        }
        for (Unit unit : matching.units()) {
            if (kind == Incremental.Kind.FILES && matching.reusesName(unit)) {
                StagedBatch old = matching.replaced(unit).orElseThrow();
                throw Fault.DATA.failure("Source '" + source + "': " + unit.name()
                        + " was gone, and is back with other content. It would replace the "
                        + Counts.of(old.rows(), "row") + " staged under that name; nothing was staged.\n"
                        + "To keep both, rename the new file or set `incremental: deliveries`. If it corrects the old one, build once with --forget "
                        + source + ":" + old.name() + ".");
            }
        }
    }

    public Provenance provenance(String publication, Map<String, Provenance.Size> replaced) {
        boolean deliveries = kind == Incremental.Kind.DELIVERIES;
        Set<String> gone = deliveries || kind == Incremental.Kind.FILES ? matching.gone() : Set.of();
        return new Provenance(
                place.names(),
                folder,
                deliveries,
                gone,
                matching.absorbed(),
                replaced.isEmpty() ? "" : publication,
                replaced);
    }
}
