package dev.loadstar.internal.stage.scan;

import dev.loadstar.internal.model.SourceModel;
import dev.loadstar.ledger.Progress;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.Unit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Lets sources work ahead of their turns: all are scanned side by side, and the next few prepare their reads while one is
 * staged. Each result, failure and message is taken in its turn, so a build goes as it would without this.
 */
public final class Overlap implements AutoCloseable {
    private final UnitScanner units;
    private final Progress progress;
    private final Background background = new Background();
    private final Map<String, HeldProgress> listeners = new HashMap<>();
    private final Map<String, Supplier<ScannedSource>> scans = new HashMap<>();
    private final Map<String, Runnable> preparations = new HashMap<>();

    Overlap(UnitScanner units, Progress progress) {
        this.units = units;
        this.progress = progress;
    }

    /** Takes sources that are read from outside the warehouse. The first is scanned by the thread that asks for it. */
    void startScans(List<SourceModel> sources) {
        sources.stream().skip(1).forEach(source -> {
            SourceSpec spec = source.spec().orElseThrow();
            HeldProgress listener = listenerOf(spec.name());
            scans.put(spec.name(), background.start(listener, () -> units.ofSource(source, spec, listener)));
        });
    }

    ScannedSource scanOf(SourceModel source, SourceSpec spec) {
        Supplier<ScannedSource> started = scans.remove(spec.name());
        return started == null ? units.ofSource(source, spec, listenerOf(spec.name())) : started.get();
    }

    /** Takes the sources that are yet to be staged, in order. Only the first few prepare, since what they fetch takes room. */
    public void prepare(List<ScannedSource> coming) {
        int room = Background.THREADS - 1;
        for (ScannedSource source : coming) {
            Optional<Runnable> work = preparationOf(source);
            if (work.isPresent() && room-- > 0) {
                preparations.computeIfAbsent(source.name(), name -> background.start(listenerOf(name), work.get()));
            }
        }
    }

    private static Optional<Runnable> preparationOf(ScannedSource source) {
        if (source.units().size() != 1) {
            return Optional.empty();
        }
        Unit unit = source.units().get(0);
        return source.source().flatMap(origin -> origin.preparation(unit, source.mappingOf(unit.name())));
    }

    /** Must come before a source is read, which one thread at a time may do. */
    public void await(String source) {
        Optional.ofNullable(preparations.remove(source)).ifPresent(Runnable::run);
    }

    private HeldProgress listenerOf(String source) {
        return listeners.computeIfAbsent(source, any -> new HeldProgress(progress));
    }

    @Override
    public void close() {
        background.close();
    }
}
