package dev.loadstar.internal.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Amount;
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
 * Settles, for each column of a source, whether the day or the month comes first and which decimal mark it has. A unit
 * <i>proves</i> a convention if a cell can be read in no other way, as 13/01/2024 can. A unit that proves nothing follows
 * the others, and two that prove opposite conventions are refused. So are two whose amounts are in different currencies.
 */
final class Conventions {
    /** Thrown to start over, when a unit disproves the convention under which others were read. */
    static final class Misread extends RuntimeException {}

    private final ScannedSource source;
    private final SourceStore store;

    /** How each unit was read, by column. */
    private final Map<Unit, Map<String, Use>> uses = new LinkedHashMap<>();

    /** By column, the unit that proves its convention. */
    private final Map<String, Unit> proofs = new HashMap<>();
    /** By column, the first unit whose amounts name a currency. */
    private final Map<String, Unit> priced = new HashMap<>();

    /** The contents of the units that must be read again. */
    private final Set<String> misread = new HashSet<>();

    private @Nullable Map<String, Map<String, Use>> stored;

    /** The units that stay, are still there, and were staged before conventions were recorded. The newest is first. */
    private final Deque<Unit> unexamined = new ArrayDeque<>();

    private final Set<String> recorded = new HashSet<>();
    private Set<Unit> present = Set.of();

    Conventions(Session session, ScannedSource source) {
        this.source = source;
        store = new SourceStore(session, source.name());
    }

    /** Starts an attempt to read some units beside those that stay. A careful one examines all before it reads any. */
    void begin(List<Unit> kept, List<Unit> coming, ReadMode mode) {
        uses.clear();
        proofs.clear();
        priced.clear();
        unexamined.clear();
        recorded.clear();
        present = Set.copyOf(source.units());
        for (Unit unit : kept) {
            Map<String, Use> known = stored().get(unit.content());
            if (known != null) {
                uses.put(unit, known);
                recorded.addAll(known.keySet());
                // Units that disagreed under `per_file` stay as they are.
                noteProofs(unit, known);
            } else if (present.contains(unit)) {
                unexamined.addFirst(unit);
            }
        }
        for (Unit unit : mode == ReadMode.CAREFUL ? coming : List.<Unit>of()) {
            Map<String, Use> found = examine(unit);
            examineEarlier(found);
            found.values().removeIf(use -> !use.proved());
            add(unit, found);
        }
    }

    /** A unit's mappings, with what the others have proved. */
    List<Mapping> mappingOf(Unit unit) {
        return Lists.map(
                source.mappingOf(unit.name()),
                mapping -> mapping.withConvention(proved(mapping.column().name())
                        .filter(convention -> !mapping.cells().perFile()
                                && convention.isOfDates() == mapping.cellType().hasDate())));
    }

    /** The same for a unit that is staged, and is to be read as it was then. */
    List<Mapping> stagedMappingOf(Unit unit) {
        Map<String, Use> known = stored().getOrDefault(unit.content(), Map.of());
        return Lists.map(
                source.mappingOf(unit.name()),
                mapping -> mapping.withConvention(
                        Optional.ofNullable(known.get(mapping.column().name())).map(Use::convention)));
    }

    /** Notes how a unit has just been read. */
    void read(Unit unit, Map<String, Use> found) {
        Map<String, Use> undecided = undecided(found);
        examineEarlier(undecided);
        add(unit, undecided);
    }

    /** Whether a staged unit has to be read again. */
    boolean isMisread(Unit unit) {
        return misread.contains(unit.content());
    }

    /** Whether a unit has what no later one would look for in it: a currency, or a decimal comma. */
    boolean areUnusual() {
        return uses.values().stream()
                .flatMap(found -> found.values().stream())
                .anyMatch(use -> use.currency().isPresent() || use.convention() == Convention.DECIMAL_COMMA);
    }

    /** Keeps the records of these batches, and no others. */
    void save(List<StagedBatch> batches) {
        if (stored == null && uses.values().stream().allMatch(Map::isEmpty)) {
            return;
        }
        Map<String, Map<String, Use>> after = new HashMap<>(stored());
        uses.forEach((unit, found) -> after.put(unit.content(), found));
        after.values().removeIf(Map::isEmpty);
        after.keySet().retainAll(batches.stream().map(StagedBatch::content).collect(Collectors.toSet()));
        store.saveConventions(stored(), after);
    }

    /** For a column with no recorded convention, reads older files until one proves it. A decimal point needs no proof. */
    private void examineEarlier(Map<String, Use> found) {
        found.forEach((column, use) -> {
            boolean needed = !recorded.contains(column)
                    && use.convention() != Convention.EITHER_MARK
                    && !(use.convention() == Convention.DECIMAL_POINT && use.proved());
            while (needed && !unexamined.isEmpty() && !proofs.containsKey(column)) {
                Unit earlier = unexamined.remove();
                Map<String, Use> shown = examine(earlier);
                uses.put(earlier, shown);
                noteProofs(earlier, shown);
            }
        });
    }

    private void noteProofs(Unit unit, Map<String, Use> found) {
        found.forEach((column, use) -> proofs.computeIfAbsent(column, any -> use.proved() ? unit : null));
        found.forEach((column, use) ->
                priced.computeIfAbsent(column, any -> use.currency().isPresent() ? unit : null));
    }

    private Map<String, Use> examine(Unit unit) {
        return undecided(source.source()
                .map(origin -> origin.conventions(unit, source.mappingOf(unit.name())))
                .orElse(Map.of()));
    }

    /** Leaves out the number columns, but for their currencies, if the model gives the decimal mark. */
    private Map<String, Use> undecided(Map<String, Use> found) {
        Map<String, Use> undecided = new TreeMap<>(found);
        undecided
                .values()
                .removeIf(use -> !use.convention().isOfDates()
                        && use.currency().isEmpty()
                        && source.spec().options().decimalMark().isPresent());
        return undecided;
    }

    private void add(Unit unit, Map<String, Use> found) {
        uses.put(unit, found);
        for (Mapping mapping : source.mappingOf(unit.name())) {
            String column = mapping.column().name();
            Use use = found.get(column);
            if (use == null || mapping.cells().perFile()) {
                continue;
            }
            use.currency().ifPresent(currency -> requireOneCurrency(column, unit, currency));
            boolean isNewProof = use.proved() && proofs.putIfAbsent(column, unit) == null;
            if (proofs.containsKey(column)) {
                requireAgreement(column, isNewProof ? uses.keySet() : Set.of(unit));
            }
        }
    }

    private void requireOneCurrency(String column, Unit unit, String currency) {
        Unit first = priced.computeIfAbsent(column, any -> unit);
        String other = useOf(first, column).flatMap(Use::currency).orElse(currency);
        if (!Amount.areSame(currency, other)) {
            throw Fault.DATA.failure(
                    "Source '" + source.name() + "', column " + Values.show(column) + ": " + unit.name()
                            + " is in " + currency + ", but "
                            + (first.name().equals(unit.name()) ? "another delivery of it" : first.name())
                            + " is in " + other + ", so nothing was staged: different currencies cannot be added up.\n"
                            + "Give each currency a source of its own. Or give the column `per_file: true` under `columns`,"
                            + " and tell the currencies apart by `_file`.");
        }
    }

    private void requireAgreement(String column, Set<Unit> units) {
        Convention proved = proved(column).orElseThrow();
        List<Unit> differing = Lists.filter(
                units,
                unit -> useOf(unit, column)
                        .filter(use -> use.convention() != proved
                                && use.convention() != Convention.EITHER_MARK
                                && use.convention().isOfDates() == proved.isOfDates())
                        .isPresent());
        for (Unit unit : differing) {
            Use use = useOf(unit, column).orElseThrow();
            if (use.proved() || !present.contains(unit) || isMisread(unit)) {
                throw disagreement(column, unit, use);
            }
        }
        if (!differing.isEmpty()) {
            differing.forEach(unit -> misread.add(unit.content()));
            throw new Misread();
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
        return Fault.DATA.failure("Source '" + source.name() + "', column " + Values.show(column) + ": " + unit.name()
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
            case EITHER_MARK -> "no decimal mark";
        };
    }
}
