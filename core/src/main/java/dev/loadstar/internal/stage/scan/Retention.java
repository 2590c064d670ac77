package dev.loadstar.internal.stage.scan;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.internal.state.Provenance;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.source.Unit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Which staged batches stay although the source does not give them now. */
public final class Retention {
    private Retention() {}

    /** Files that are gone, but neither renamed nor forgotten; earlier deliveries; and the snapshots of other days. */
    static List<StagedBatch> of(SourceModel source, State state, SourceChanges changes, StagingOptions options) {
        return switch (source.incremental().kind()) {
            case NONE, WATERMARK -> List.of();
            case FILES, DELIVERIES -> changes.matching().left();
            case SNAPSHOTS ->
                Lists.filter(
                        state.batchesOf(source.name().text()),
                        batch -> batch.asOf().isPresent() && !batch.asOf().get().equals(options.day()));
        };
    }

    /** Whether a batch is all of one file: not a snapshot, and not what a watermark took of it. */
    static boolean isFile(StagedBatch batch, SourceModel source, State state) {
        return batch.asOf().isEmpty() && state.sourceOf(source.name().text()).mode() != IncrementalMode.WATERMARK;
    }

    /** The batches whose rows the units cannot give again. A file that has changed stands for its last version. */
    public static List<StagedBatch> gone(List<StagedBatch> stored, List<Unit> units, Provenance before) {
        Map<String, StagedBatch> last = new HashMap<>();
        stored.forEach(batch -> last.put(batch.name(), batch));
        Set<String> names = units.stream().map(Unit::name).collect(Collectors.toSet());
        List<String> contents = units.stream().map(Unit::content).collect(Collectors.toCollection(ArrayList::new));
        List<StagedBatch> gone = new ArrayList<>();
        for (StagedBatch batch : stored) {
            String name = batch.name();
            boolean current = !before.deliveries()
                    && names.contains(name)
                    && !before.gone().contains(name)
                    && batch.equals(last.get(name));
            if (!contents.remove(batch.content()) && !current) {
                gone.add(batch);
            }
        }
        return gone;
    }

    /** A name for a retained batch, which no unit of today has. */
    public static String label(StagedBatch batch) {
        return batch.name()
                + batch.asOf()
                        .map(day -> " as of " + day)
                        .orElse(" (staged as batch " + batch.id() + ", and gone since)");
    }

    /** Refuses a {@code --forget} that names no staged file of a source that keeps its files. */
    static void checkForget(Model model, State state, StagingOptions options) {
        List<String> keeping = model.sources().stream()
                .filter(source -> source.incremental().keepsFiles())
                .map(source -> source.name().text())
                .toList();
        for (String request : options.forget()) {
            String[] parts = request.split(":", 2);
            if (parts.length < 2) {
                throw refusal(request, "write it as SOURCE:FILE, such as sales:in/jan.csv.");
            }
            if (!keeping.contains(parts[0])) {
                throw refusal(
                        request,
                        "the model has no source " + Values.show(parts[0])
                                + " with `incremental: files` or `deliveries`. " + Names.suggest(parts[0], keeping));
            }
            List<String> files = Lists.map(state.batchesOf(parts[0]), StagedBatch::name);
            if (state.batchesOf(parts[0]).stream().noneMatch(batch -> StagingOptions.names(request, parts[0], batch))) {
                throw refusal(request, "no such file is staged. " + Names.suggest(parts[1], files));
            }
        }
    }

    /** A forgotten file that is still there, unchanged, would come straight back. */
    static void checkGone(String source, List<Unit> units, State state, StagingOptions options) {
        for (String request : options.forget()) {
            for (StagedBatch batch : state.batchesOf(source)) {
                Predicate<Unit> isSame = unit -> unit.content().equals(batch.content())
                        && Names.uncompressed(unit.name()).equals(Names.uncompressed(batch.name()));
                if (StagingOptions.names(request, source, batch)
                        && units.stream().anyMatch(isSame)) {
                    throw refusal(request, "the file is still there, so it would be read again. Move it away first.");
                }
            }
        }
    }

    /** Refuses {@code --moved} and {@code --forget} for a source that this run does not read, where they would do nothing. */
    public static void checkSelected(List<Staging> sources, StagingOptions options) {
        List<String> read = Lists.map(sources, Staging::name);
        for (String source : options.moved()) {
            if (!read.contains(source)) {
                throw Fault.MODEL.failure(
                        "--moved " + source + ": this run reads no such source. " + Names.suggest(source, read));
            }
        }
        for (String request : options.forget()) {
            if (sources.stream().noneMatch(source -> request.startsWith(source.name() + ":"))) {
                throw refusal(
                        request,
                        "this run does not read its source. Name it to `stage`, or build without --select and --staged.");
            }
        }
    }

    private static LoadstarException refusal(String request, String why) {
        return Fault.MODEL.failure("--forget " + request + ": " + why);
    }
}
