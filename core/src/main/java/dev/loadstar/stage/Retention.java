package dev.loadstar.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.model.Incremental;
import dev.loadstar.model.Model;
import dev.loadstar.model.SourceModel;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.sql.Table;
import dev.loadstar.star.Staging;
import dev.loadstar.state.StagedBatch;
import dev.loadstar.state.State;
import dev.loadstar.text.Names;
import dev.loadstar.type.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Which staged batches stay although the source does not give them now. */
final class Retention {
    private Retention() {}

    /** Files that are gone, but neither renamed nor forgotten; and the snapshots of other days. */
    static List<StagedBatch> of(SourceModel source, State state, List<Unit> units, StagingOptions options) {
        String name = source.name().text();
        List<StagedBatch> stored = state.existing(Staging.tableOf(name))
                .filter(table -> !table.columns().contains(Table.UNTIL))
                .map(table -> state.batchesOf(name))
                .orElse(List.of());
        return switch (source.incremental().kind()) {
            case NONE, WATERMARK -> List.of();
            case FILES ->
                gone(
                        stored.stream()
                                .filter(batch -> batch.asOf().isEmpty() && !options.forgets(name, batch))
                                .toList(),
                        units);
            case SNAPSHOTS ->
                stored.stream()
                        .filter(batch ->
                                batch.asOf().isPresent() && !batch.asOf().get().equals(options.day()))
                        .toList();
        };
    }

    /** The batches whose file is not there, under its own name or a new one. */
    static List<StagedBatch> gone(List<StagedBatch> stored, List<Unit> units) {
        Map<String, String> staged = new HashMap<>();
        stored.forEach(batch -> staged.put(batch.unit().name(), batch.unit().content()));
        Set<String> names = units.stream().map(Unit::name).collect(Collectors.toSet());
        List<String> arrived = units.stream()
                .filter(unit -> !unit.content().equals(staged.get(unit.name())))
                .map(Unit::content)
                .collect(Collectors.toCollection(ArrayList::new));
        List<StagedBatch> gone = new ArrayList<>();
        for (StagedBatch batch : stored) {
            if (!names.contains(batch.unit().name())
                    && !arrived.remove(batch.unit().content())) {
                gone.add(batch);
            }
        }
        return gone;
    }

    /** A name for a retained batch, which no unit of today has. */
    static String label(StagedBatch batch) {
        return batch.unit().name()
                + batch.asOf().map(day -> " as of " + day).orElse(" (staged earlier, and gone since)");
    }

    /** Refuses a {@code --forget} that names no staged file of a source that keeps its files. */
    static void checkForget(Model model, State state, StagingOptions options) {
        List<String> keeping = model.sources().stream()
                .filter(source -> source.incremental().kind() == Incremental.Kind.FILES)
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
                        "the model has no source " + Values.show(parts[0]) + " with `incremental: files`. "
                                + Names.suggest(parts[0], keeping));
            }
            List<String> files = state.batchesOf(parts[0]).stream()
                    .map(batch -> batch.unit().name())
                    .toList();
            if (!files.contains(parts[1])) {
                throw refusal(request, "no such file is staged. " + Names.suggest(parts[1], files));
            }
        }
    }

    /** A forgotten file that is still there would come straight back. */
    static void checkGone(String source, List<Unit> units, StagingOptions options) {
        for (Unit unit : units) {
            String request = source + ":" + unit.name();
            if (options.forget().contains(request)) {
                throw refusal(request, "the file is still there, so it would be read again. Move or delete it first.");
            }
        }
    }

    /** A source that is not staged would keep the file without a word. */
    static void checkSelected(List<Staging> sources, StagingOptions options) {
        for (String request : options.forget()) {
            if (sources.stream().noneMatch(source -> request.startsWith(source.name() + ":"))) {
                throw refusal(
                        request,
                        "this run does not read its source. Name it to `stage`, or build without --select and --staged.");
            }
        }
    }

    private static LoadstarException refusal(String request, String why) {
        return new LoadstarException(Fault.MODEL, "--forget " + request + ": " + why);
    }
}
