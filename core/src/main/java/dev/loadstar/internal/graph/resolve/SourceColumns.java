package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.model.SourceModel.Declared;
import dev.loadstar.spi.source.Field;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A source's staged columns: the fields of all of its units, matched by name, and the names that reach them. */
final class SourceColumns {
    /** Names that some engine keeps for the hidden columns of every table. */
    private static final Set<String> RESERVED = Set.of("cmax", "cmin", "ctid", "tableoid", "xmax", "xmin");

    private static final int SUFFIX_ROOM = 5;

    /** One column across the units. */
    static final class Slot {
        final Set<String> spellings = new LinkedHashSet<>();
        final Map<String, Integer> positions = new LinkedHashMap<>();
        final Map<String, Field> fields = new LinkedHashMap<>();
        String name = "";
        Optional<Declared> declared = Optional.empty();

        boolean excluded;

        /** An excluded column that its arrays would carry into staging. */
        private Optional<String> exposed = Optional.empty();

        /** Whether the model names it anywhere. */
        boolean used;

        Slot(String spelling) {
            spellings.add(spelling);
        }

        String spelling() {
            return spellings.iterator().next();
        }

        /** Why it cannot be staged, if so. */
        Optional<String> obstacle() {
            if (excluded) {
                return Optional.of("the source excludes it");
            }
            return fields.values().stream()
                    .flatMap(field -> field.obstacle().stream())
                    .findFirst()
                    .or(() -> exposed.map(
                            column -> "its arrays may hold " + Values.show(column) + ", which the source excludes"));
        }

        /** The loose names of the objects that it is nested in. */
        private Stream<String> parents() {
            return fields.values().stream()
                    .flatMap(field -> field.parents().stream())
                    .distinct()
                    .map(Names::loose);
        }

        /** Units that disagree on the kind of a column leave text, which holds them all. */
        Column column() {
            Optional<Type> widest = fields.values().stream()
                    .flatMap(field -> field.type().stream())
                    .reduce((left, right) -> left.widen(right).orElse(Type.TEXT));
            return new Column(
                    name, declared.flatMap(Declared::type).or(() -> widest).orElse(Type.TEXT));
        }
    }

    private final Map<String, List<Field>> units;

    /** By unit, the first one that has the same fields. Years of files have only a few sets of them. */
    private final Map<String, String> firstAlike = new HashMap<>();

    private final List<Slot> slots = new ArrayList<>();
    private final Map<String, List<Slot>> byLooseName = new HashMap<>();

    SourceColumns(Map<String, List<Field>> units, List<Declared> declared) {
        this.units = units;
        Map<List<Field>, String> firsts = new HashMap<>();
        units.forEach((unit, fields) -> {
            String first = firsts.computeIfAbsent(fields, any -> unit);
            firstAlike.put(unit, first);
            if (first.equals(unit)) {
                merge(unit, fields);
            }
        });
        for (Declared column : declared) {
            if (column.optional() && matching(column.name().text()).isEmpty()) {
                add(column.name().text());
            }
        }
        nameSlots();
    }

    /** The unit under whose name the slots have this one's fields. */
    String firstAlike(String unit) {
        return Objects.requireNonNull(firstAlike.get(unit));
    }

    List<Slot> slots() {
        return slots;
    }

    /** The columns that a name of the model may mean: one exact match, or else all that match loosely. */
    List<Slot> matching(String name) {
        List<Slot> alike = byLooseName.getOrDefault(Names.loose(name), List.of());
        List<Slot> exact = Lists.filter(alike, slot -> slot.spellings.contains(name));
        if (!exact.isEmpty()) {
            return exact;
        }
        return alike.isEmpty() ? Lists.filter(slots, slot -> slot.name.equals(name)) : alike;
    }

    /**
     * Keeps out every column that the name may mean, what is nested in those, and the arrays that stand where one of
     * their parents does. Returns whether the name means anything.
     */
    boolean exclude(String name) {
        String loose = Names.loose(name);
        Set<Slot> meant = new LinkedHashSet<>(byLooseName.getOrDefault(loose, List.of()));
        meant.addAll(matching(name));
        slots.stream().filter(slot -> slot.parents().anyMatch(loose::equals)).forEach(meant::add);
        for (Slot slot : meant) {
            slot.excluded = true;
            slot.parents()
                    .flatMap(parent -> byLooseName.getOrDefault(parent, List.of()).stream())
                    .filter(parent -> parent.fields.values().stream().anyMatch(Field::holdsArrays))
                    .forEach(parent -> parent.exposed = Optional.of(name));
        }
        return !meant.isEmpty();
    }

    /** The unit if it is without the column, or else those of its parts that are. */
    List<String> lacking(String unit, Slot slot) {
        Field field = slot.fields.get(firstAlike(unit));
        return field != null ? field.absentFrom() : lacks(unit, slot) ? List.of(unit) : List.of();
    }

    /**
     * Whether the unit is without the column. Where an object or an array is always empty, its members are NULL
     * rather than lacking, and so is everything in a unit that has no field of any type.
     */
    private boolean lacks(String unit, Slot slot) {
        List<Field> fields = units.getOrDefault(unit, List.of());
        List<Field> empty = Lists.filter(
                fields, field -> field.type().isEmpty() && field.obstacle().isEmpty());
        String name = Names.snakeCase(slot.spelling());
        return empty.size() < fields.size()
                && empty.stream().noneMatch(field -> name.startsWith(Names.snakeCase(field.name()) + "_"));
    }

    private void merge(String unit, List<Field> fields) {
        // Exact spellings go first, so that a loose match cannot take the column of a later field.
        for (boolean exactly : new boolean[] {true, false}) {
            Set<Integer> placed = slots.stream()
                    .map(slot -> slot.positions.get(unit))
                    .filter(Objects::nonNull)
                    .collect(Collectors.toSet());
            for (int position = 0; position < fields.size(); position++) {
                Field field = fields.get(position);
                Optional<Slot> free = byLooseName.getOrDefault(Names.loose(field.name()), List.of()).stream()
                        .filter(slot -> !slot.positions.containsKey(unit)
                                && (!exactly || slot.spellings.contains(field.name())))
                        .findFirst();
                if (!placed.contains(position) && (free.isPresent() || !exactly)) {
                    Slot slot = free.orElseGet(() -> add(field.name()));
                    slot.spellings.add(field.name());
                    slot.positions.put(unit, position);
                    slot.fields.put(unit, field);
                }
            }
        }
    }

    private Slot add(String spelling) {
        Slot slot = new Slot(spelling);
        slots.add(slot);
        byLooseName
                .computeIfAbsent(Names.loose(spelling), name -> new ArrayList<>())
                .add(slot);
        return slot;
    }

    /** A field that is in snake case already keeps its name; one whose name is taken gets a number. */
    private void nameSlots() {
        Set<String> taken = new HashSet<>(RESERVED);
        for (Slot slot : slots) {
            if (slot.spelling().equals(fitted(Names.snakeCase(slot.spelling()), Names.LONGEST))
                    && !slot.spelling().isEmpty()
                    && taken.add(slot.spelling())) {
                slot.name = slot.spelling();
            }
        }
        for (int i = 0; i < slots.size(); i++) {
            Slot slot = slots.get(i);
            if (slot.name.isEmpty()) {
                String snake = Names.snakeCase(slot.spelling());
                String stem = snake.isEmpty() ? "column_" + (i + 1) : snake;
                slot.name = fitted(stem, Names.LONGEST);
                for (int number = 2; !taken.add(slot.name); number++) {
                    slot.name = fitted(stem, Names.LONGEST - SUFFIX_ROOM) + "_" + number;
                }
            }
        }
    }

    private static String fitted(String name, int bytes) {
        String fitted =
                name.substring(0, name.offsetByCodePoints(0, Math.min(bytes, name.codePointCount(0, name.length()))));
        while (fitted.getBytes(StandardCharsets.UTF_8).length > bytes) {
            fitted = fitted.substring(0, fitted.offsetByCodePoints(fitted.length(), -1));
        }
        return fitted;
    }
}
