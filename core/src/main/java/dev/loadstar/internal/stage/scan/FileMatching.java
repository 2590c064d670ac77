package dev.loadstar.internal.stage.scan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.model.Incremental;
import dev.loadstar.internal.state.Provenance;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.spi.source.Unit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** How the files that a source has now follow from those that are staged: which are the same, and which replace one. */
public final class FileMatching {
    /** The most earlier fingerprints to keep; a growing file adds one at each build. */
    private static final int MOST_ABSORBED = 1_000;

    private final List<Unit> units;
    private final List<StagedBatch> stored;
    private final Provenance before;
    private final Map<String, StagedBatch> same = new HashMap<>();
    private final Map<String, StagedBatch> previous = new HashMap<>();
    private final Map<String, StagedBatch> replaced = new HashMap<>();
    private final Map<String, String> absorbed = new LinkedHashMap<>();
    private final List<String> skipped = new ArrayList<>();

    /** For a source that has no files. */
    static FileMatching none() {
        return new FileMatching(List.of(), List.of(), Provenance.NONE);
    }

    private FileMatching(List<Unit> units, List<StagedBatch> stored, Provenance before) {
        this.units = new ArrayList<>(units);
        this.stored = stored;
        this.before = before;
    }

    /** {@code continues} tells whether a unit begins with the whole of an earlier one. */
    static FileMatching of(
            Incremental incremental,
            List<Unit> units,
            List<StagedBatch> stored,
            Provenance before,
            FileNames names,
            BiPredicate<Unit, Unit> continues) {
        FileMatching matching = new FileMatching(units, stored, before);
        boolean refusesRepeats = incremental.kind() == Incremental.Kind.FILES && !incremental.repeats();
        if (!refusesRepeats) {
            matching.skipCompressedCopies();
        }
        if (incremental.kind() == Incremental.Kind.DELIVERIES) {
            matching.byContent(names, continues);
        } else {
            matching.byName(names, refusesRepeats);
        }
        return matching;
    }

    /** While gzip runs, or after {@code gzip -k}, one file is there twice. */
    private void skipCompressedCopies() {
        Map<String, String> contents = new HashMap<>();
        units.forEach(unit -> contents.put(unit.name(), unit.content()));
        for (Unit unit : List.copyOf(units)) {
            String plain = Names.uncompressed(unit.name());
            if (!plain.equals(unit.name()) && unit.content().equals(contents.get(plain))) {
                skip(unit, "it is a compressed copy of " + plain);
            }
        }
    }

    private void byName(FileNames names, boolean findsRenames) {
        same.putAll(names.match(units, stored, true));
        List<Unit> changed = Lists.filter(units, unit -> !same.containsKey(unit.name()));
        if (findsRenames && !changed.isEmpty()) {
            Map<String, StagedBatch> spare = new HashMap<>();
            without(stored, same.values()).forEach(batch -> spare.putIfAbsent(batch.content(), batch));
            changed.forEach(unit ->
                    Optional.ofNullable(spare.remove(unit.content())).ifPresent(batch -> same.put(unit.name(), batch)));
        }
        previous.putAll(names.match(changed, without(stored, same.values()), false));
        replaced.putAll(previous);
    }

    /** Under {@code deliveries}, new content is added to the earlier content of its name, unless it was appended to it. */
    private void byContent(FileNames names, BiPredicate<Unit, Unit> continues) {
        Map<String, String> staged = new HashMap<>();
        stored.forEach(batch -> staged.put(batch.content(), batch.name()));
        before.absorbed().forEach((content, successor) -> {
            if (staged.containsKey(successor)) {
                absorbed.put(content, successor);
            }
        });
        Map<String, StagedBatch> last = names.match(units, stored, false);
        Map<Unit, String> twins = new LinkedHashMap<>();
        for (Unit unit : List.copyOf(units)) {
            StagedBatch batch = last.get(unit.name());
            if (batch != null && batch.content().equals(unit.content())) {
                same.put(unit.name(), batch);
                continue;
            }
            String twin = staged.putIfAbsent(absorbed.getOrDefault(unit.content(), unit.content()), unit.name());
            if (twin != null) {
                twins.put(unit, twin);
            } else if (batch != null) {
                previous.put(unit.name(), batch);
                if (continues.test(unit, batch.unit())) {
                    replaced.put(unit.name(), batch);
                    String old = batch.content();
                    absorbed.replaceAll((content, successor) -> successor.equals(old) ? unit.content() : successor);
                    absorbed.put(old, unit.content());
                }
            }
        }
        twins.forEach(this::renameOrSkip);
        List.copyOf(absorbed.keySet())
                .subList(0, Math.max(0, absorbed.size() - MOST_ABSORBED))
                .forEach(absorbed::remove);
    }

    /** An earlier delivery that is sent again is no rename: under its new name it could outrank later ones. */
    private void renameOrSkip(Unit unit, String twin) {
        String why = "its content is already staged, from " + twin;
        Optional<StagedBatch> renamed = stored.stream()
                .filter(batch -> batch.name().equals(twin))
                .max(Comparator.comparingLong(StagedBatch::ordinal))
                .filter(batch -> batch.content().equals(unit.content())
                        && !before.gone().contains(twin)
                        && left().contains(batch));
        if (renamed.isPresent()) {
            same.put(unit.name(), renamed.get());
            skipped.add(unit.name() + " is skipped: " + why + ". It is taken for that file, renamed.");
        } else {
            skip(unit, why);
        }
    }

    private void skip(Unit unit, String why) {
        units.remove(unit);
        skipped.add(unit.name() + " is skipped: " + why + ".");
    }

    /** The files to stage. */
    public List<Unit> units() {
        return List.copyOf(units);
    }

    /** A warning for each file that is left out. */
    public List<String> skipped() {
        return skipped;
    }

    /** The batch that has a unit's content. */
    public Optional<StagedBatch> same(Unit unit) {
        return Optional.ofNullable(same.get(unit.name()));
    }

    /** The last staged version of a file whose content is new. */
    Optional<StagedBatch> previous(Unit unit) {
        return Optional.ofNullable(previous.get(unit.name()))
                .filter(any -> same(unit).isEmpty());
    }

    /** The batch that a changed unit replaces. */
    public Optional<StagedBatch> replaced(Unit unit) {
        return Optional.ofNullable(replaced.get(unit.name()));
    }

    /** The batches that no file stands for now. */
    List<StagedBatch> left() {
        return without(without(stored, same.values()), replaced.values());
    }

    /** Whether a unit would replace an archived file that merely had the same name. */
    boolean reusesName(Unit unit) {
        return replaced(unit)
                .filter(batch -> batch.rows() > 0 && before.gone().contains(batch.name()))
                .isPresent();
    }

    /** The names of the staged files that are no longer there. */
    public Set<String> gone() {
        Set<String> present = units.stream().map(Unit::name).collect(Collectors.toSet());
        return left().stream()
                .map(StagedBatch::name)
                .filter(name -> !present.contains(name))
                .collect(Collectors.toSet());
    }

    Map<String, String> absorbed() {
        return absorbed;
    }

    static List<StagedBatch> without(List<StagedBatch> batches, Collection<StagedBatch> others) {
        Set<Long> ids = others.stream().map(StagedBatch::id).collect(Collectors.toSet());
        return Lists.filter(batches, batch -> !ids.contains(batch.id()));
    }
}
