package dev.loadstar.internal.stage.scan;

import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;

/** How a batch's values were made, in enough detail to tell whether another definition would make the same. */
public record ReadFingerprint(Map<String, Filling> columns, String text) {
    /** Where a column's values came from, and how they were read. */
    public record Filling(Type type, int field, String format, boolean revised) {}

    public static ReadFingerprint of(List<Mapping> mappings) {
        Map<String, Filling> columns = new TreeMap<>();
        for (Mapping mapping : mappings) {
            String format = mapping.format()
                    .map(pattern -> Fingerprint.of(pattern + Definitions.firstYear(mapping.cells())))
                    .orElse("-");
            mapping.field()
                    .ifPresent(field -> columns.put(
                            mapping.column().name(),
                            new Filling(
                                    mapping.column().type(),
                                    field,
                                    format,
                                    mapping.cells().isRevised())));
        }
        StringJoiner lines = new StringJoiner("\n");
        columns.forEach((name, column) -> lines.add(name + "\t" + column.type() + "\t" + column.field() + "\t"
                + column.format() + (column.revised() ? "\trevised" : "")));
        return new ReadFingerprint(columns, lines.toString());
    }

    public static ReadFingerprint of(StagedBatch batch) {
        Map<String, Filling> columns = new TreeMap<>();
        batch.mapping()
                .lines()
                .map(line -> line.split("\t", -1))
                .forEach(parts -> columns.put(
                        parts[0],
                        new Filling(
                                Type.parse(parts[1]).orElseThrow(),
                                Integer.parseInt(parts[2]),
                                parts[3],
                                parts.length > 4)));
        return new ReadFingerprint(columns, batch.mapping());
    }

    /** The columns of a batch, which most often are these. */
    public Map<String, Filling> columnsOf(StagedBatch batch) {
        return batch.mapping().equals(text) ? columns : of(batch).columns();
    }

    /** Whether every value of one type is the same value in the other. */
    public static boolean widens(Type from, Type to) {
        return from.equals(to)
                || (from.equals(Type.DATE) && to.equals(Type.TIMESTAMP))
                || (from.isNumber()
                        && !from.equals(Type.DOUBLE)
                        && to.kind() == Type.Kind.DECIMAL
                        && to.scale() >= from.scale()
                        && to.wholeDigits() >= from.wholeDigits());
    }

    /** Why a column that both have would not have the batch's values under this imprint, if one would not. */
    public Optional<String> conflictWith(StagedBatch batch) {
        for (Map.Entry<String, Filling> entry : columnsOf(batch).entrySet()) {
            Filling old = entry.getValue();
            Filling now = columns.get(entry.getKey());
            if (now == null || batch.fields().get(old.field()).type().isEmpty()) {
                continue;
            }
            if (!widens(old.type(), now.type())) {
                return Optional.of("'" + entry.getKey() + "' was read as " + old.type() + " and is now " + now.type());
            }
            if (!old.format().equals(now.format())) {
                return Optional.of("the `format` of '" + entry.getKey() + "' has changed");
            }
        }
        return Optional.empty();
    }

    /** The columns that the release which staged a batch read in another way, or without their offsets. */
    public List<String> outdatedIn(StagedBatch batch) {
        if (batch.mapping().equals(text)) {
            return List.of();
        }
        Map<String, Filling> old = of(batch).columns();
        return columns.keySet().stream()
                .filter(name -> {
                    String offsets = Offsets.columnOf(name).name();
                    return isRevised(name, batch)
                            || (old.containsKey(name)
                                    && Objects.requireNonNull(old.get(name))
                                            .type()
                                            .equals(Type.TIMESTAMP)
                                    && columns.containsKey(offsets)
                                    && !old.containsKey(offsets));
                })
                .toList();
    }

    /** Whether a column's {@code format} now gives other values than it gave a batch. */
    public boolean isRevised(String column, StagedBatch batch) {
        Filling now = columns.get(column);
        Filling old = now != null && now.revised() ? columnsOf(batch).get(column) : null;
        return old != null && !old.revised();
    }

    /** For an imprint of these fields of the batch: why the batch lacks one of its columns, if it does. */
    public Optional<String> gapIn(StagedBatch batch, List<Field> fields) {
        Map<String, Filling> old = columnsOf(batch);
        return columns.keySet().stream()
                .filter(name -> !Offsets.isColumn(name))
                .filter(name -> !old.containsKey(name)
                        || !batch.fields()
                                .get(old.get(name).field())
                                .equals(fields.get(Objects.requireNonNull(columns.get(name))
                                        .field())))
                .findFirst()
                .map(name -> "'" + name + "' was not staged from it");
    }
}
