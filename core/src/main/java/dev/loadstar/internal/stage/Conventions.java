package dev.loadstar.internal.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.SourceStore;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.spi.source.Convention;
import dev.loadstar.spi.source.Convention.Use;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.spi.source.Unit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The order of day and month, and the decimal mark, belong to a source's column. They are settled among the units that
 * are staged together: one that proves nothing follows the others, and two that prove the opposite are refused.
 */
final class Conventions {
    /** Staged units have followed a convention that another has now disproved, and can be read again. */
    static final class Overturned extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    private final ScannedSource source;
    private final SourceStore store;

    /** The units that have a say, with how each was read. */
    private final Map<Unit, Map<String, Use>> uses = new LinkedHashMap<>();

    private final Map<String, Unit> proofs = new HashMap<>();
    private final Set<String> overturned = new HashSet<>();
    private @Nullable Map<String, Map<String, Use>> stored;

    /** The units that stay, are still there, and were staged before conventions were recorded. The newest is first. */
    private final Deque<Unit> unasked = new ArrayDeque<>();

    private final Set<String> recorded = new HashSet<>();
    private Set<Unit> present = Set.of();

    Conventions(Session session, ScannedSource source) {
        this.source = source;
        store = new SourceStore(session, source.spec().name());
    }

    /** Starts an attempt to read some units beside those that stay. With care, all are surveyed before any is read. */
    void begin(List<Unit> kept, List<Unit> coming, ReadMode pace) {
        uses.clear();
        proofs.clear();
        unasked.clear();
        recorded.clear();
        present = Set.copyOf(source.units());
        for (Unit unit : kept) {
            Map<String, Use> known = stored().get(unit.content());
            if (known != null) {
                uses.put(unit, known);
                recorded.addAll(known.keySet());
                // Units that disagreed under `per_file` stay as they are.
                known.forEach((column, use) -> proofs.computeIfAbsent(column, any -> use.proved() ? unit : null));
            } else if (present.contains(unit)) {
                unasked.addFirst(unit);
            }
        }
        for (Unit unit : pace == ReadMode.CAREFUL ? coming : List.<Unit>of()) {
            Map<String, Use> found = survey(unit);
            askEarlier(found);
            found.values().removeIf(use -> !use.proved());
            add(unit, found);
        }
    }

    /** A unit's mappings, with what the others have proved. */
    List<Mapping> mappingOf(Unit unit) {
        return source.mappingOf(unit.name()).stream()
                .map(mapping -> mapping.withConvention(proved(mapping.column().name())
                        .filter(convention -> !mapping.cells().perFile()
                                && convention.isOfDates() == mapping.cellType().hasDate())))
                .toList();
    }

    /** The same for a unit that is staged, and is to be read as it was then. */
    List<Mapping> stagedMappingOf(Unit unit) {
        Map<String, Use> known = stored().getOrDefault(unit.content(), Map.of());
        return source.mappingOf(unit.name()).stream()
                .map(mapping -> mapping.withConvention(
                        Optional.ofNullable(known.get(mapping.column().name())).map(Use::convention)))
                .toList();
    }

    /** Takes how a unit has been read. */
    void read(Unit unit, Map<String, Use> found) {
        Map<String, Use> open = open(found);
        askEarlier(open);
        add(unit, open);
    }

    /** Whether a staged unit has to be read again. */
    boolean isOverturned(Unit unit) {
        return overturned.contains(unit.content());
    }

    /** Keeps the records of these batches, and no others. */
    void save(List<StagedBatch> batches) {
        if (stored == null && uses.values().stream().allMatch(Map::isEmpty)) {
            return;
        }
        Map<String, Map<String, Use>> after = new HashMap<>(stored());
        uses.forEach((unit, found) -> after.put(unit.content(), found));
        after.values().removeIf(Map::isEmpty);
        after.keySet()
                .retainAll(batches.stream().map(batch -> batch.unit().content()).collect(Collectors.toSet()));
        store.saveConventions(stored(), after);
    }

    /** The commonest case, a decimal point that is proved, is no reason to read earlier files. */
    private void askEarlier(Map<String, Use> found) {
        found.forEach((column, use) -> {
            boolean needed = !recorded.contains(column) && !use.equals(new Use(Convention.DECIMAL_POINT, true));
            while (needed && !unasked.isEmpty() && !proofs.containsKey(column)) {
                Unit earlier = unasked.remove();
                Map<String, Use> shown = survey(earlier);
                uses.put(earlier, shown);
                shown.forEach((name, its) -> proofs.computeIfAbsent(name, any -> its.proved() ? earlier : null));
            }
        });
    }

    private Map<String, Use> survey(Unit unit) {
        return open(source.source()
                .map(origin -> origin.conventions(unit, source.mappingOf(unit.name())))
                .orElse(Map.of()));
    }

    /** Without the numbers whose mark the model gives. */
    private Map<String, Use> open(Map<String, Use> found) {
        Map<String, Use> open = new TreeMap<>(found);
        open.values()
                .removeIf(use -> !use.convention().isOfDates()
                        && source.spec().options().decimalMark().isPresent());
        return open;
    }

    private void add(Unit unit, Map<String, Use> found) {
        uses.put(unit, found);
        for (Mapping mapping : source.mappingOf(unit.name())) {
            String column = mapping.column().name();
            Use use = found.get(column);
            if (use == null || mapping.cells().perFile()) {
                continue;
            }
            boolean isNews = use.proved() && proofs.putIfAbsent(column, unit) == null;
            if (proofs.containsKey(column)) {
                requireAgreement(column, isNews ? uses.keySet() : Set.of(unit));
            }
        }
    }

    private void requireAgreement(String column, Set<Unit> units) {
        Convention proved = proved(column).orElseThrow();
        List<Unit> differing = units.stream()
                .filter(unit -> useOf(unit, column)
                        .filter(use ->
                                use.convention() != proved && use.convention().isOfDates() == proved.isOfDates())
                        .isPresent())
                .toList();
        for (Unit unit : differing) {
            Use use = useOf(unit, column).orElseThrow();
            if (use.proved() || !present.contains(unit) || isOverturned(unit)) {
                throw disagreement(column, unit, use);
            }
        }
        if (!differing.isEmpty()) {
            differing.forEach(unit -> overturned.add(unit.content()));
            throw new Overturned();
        }
    }

    private Optional<Convention> proved(String column) {
        return Optional.ofNullable(proofs.get(column))
                .flatMap(unit -> useOf(unit, column))
                .map(Use::convention);
    }

    private Optional<Use> useOf(Unit unit, String column) {
        return Optional.ofNullable(uses.getOrDefault(unit, Map.of()).get(column));
    }

    private Map<String, Map<String, Use>> stored() {
        if (stored == null) {
            stored = store.conventions();
        }
        return stored;
    }

    private LoadstarException disagreement(String column, Unit unit, Use use) {
        Unit proof = Objects.requireNonNull(proofs.get(column));
        return new LoadstarException(
                Fault.DATA,
                "Source '" + source.spec().name() + "', column " + Values.show(column) + ": " + unit.name()
                        + (use.proved() ? " has " : " was read with ") + words(use.convention()) + ", but "
                        + (proof.name().equals(unit.name()) ? "another delivery of it" : proof.name()) + " has "
                        + words(proved(column).orElseThrow()) + ", so nothing was staged.\n"
                        + "One stray cell can decide for a whole file: look for it. If the files do differ, give the column"
                        + " `per_file: true` under `columns`, and each is read as its own cells show.");
    }

    private static String words(Convention convention) {
        return switch (convention) {
            case DAY_FIRST -> "the day before the month";
            case MONTH_FIRST -> "the month before the day";
            case DECIMAL_POINT -> "a decimal point";
            case DECIMAL_COMMA -> "a decimal comma";
        };
    }
}
