package dev.loadstar.internal.stage.scan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;

/** How a batch's values were made, in enough detail to tell whether another definition would make the same. */
public record ReadFingerprint(Map<String, ColumnRead> columns, String text) {
    /** Where a column's values came from, and how they were read. */
    public record ColumnRead(Type type, int field, String format, boolean revised) {}

    public static ReadFingerprint of(List<Mapping> mappings) {
        Map<String, ColumnRead> columns = new TreeMap<>();
        for (Mapping mapping : mappings) {
            String options = Definitions.cellOptions(mapping.cells());
            String format = mapping.format().isEmpty() && options.isEmpty()
                    ? "-"
                    : Fingerprint.of(mapping.format().orElse("") + options);
            Column column = mapping.column();
            boolean revised = mapping.cells().isRevised();
            mapping.field()
                    .ifPresent(
                            field -> columns.put(column.name(), new ColumnRead(column.type(), field, format, revised)));
        }
        StringJoiner lines = new StringJoiner("\n");
        columns.forEach((name, column) -> lines.add(name + "\t" + column.type() + "\t" + column.field() + "\t"
                + column.format() + (column.revised() ? "\trevised" : "")));
        return new ReadFingerprint(columns, lines.toString());
    }

    public static ReadFingerprint of(StagedBatch batch) {
        Map<String, ColumnRead> columns = new TreeMap<>();
        for (String line : batch.mapping().lines().toList()) {
            String[] parts = line.split("\t", -1);
            Type type = Type.parse(parts[1]).orElseThrow();
            columns.put(parts[0], new ColumnRead(type, Integer.parseInt(parts[2]), parts[3], parts.length > 4));
        }
        return new ReadFingerprint(columns, batch.mapping());
    }

    /** Parses a batch's columns only if they differ from these, which they seldom do. */
    public Map<String, ColumnRead> columnsOf(StagedBatch batch) {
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

    /** Why a column that both have would not have the batch's values if it were read in this way; empty if all would. */
    public Optional<String> conflictWith(StagedBatch batch) {
        for (Map.Entry<String, ColumnRead> entry : columnsOf(batch).entrySet()) {
            ColumnRead old = entry.getValue();
            ColumnRead now = columns.get(entry.getKey());
            if (now == null || batch.fields().get(old.field()).type().isEmpty()) {
                continue;
            }
            if (!widens(old.type(), now.type())) {
                return Optional.of("'" + entry.getKey() + "' was read as " + old.type() + " and is now " + now.type());
            }
            if (!old.format().equals(now.format())) {
                return Optional.of("the `format`, `locale` or `timezone` of '" + entry.getKey() + "' has changed");
            }
        }
        return Optional.empty();
    }

    /** The columns that the release which staged a batch read in another way, or without their offsets. */
    public List<String> outdatedIn(StagedBatch batch) {
        if (batch.mapping().equals(text)) {
            return List.of();
        }
        Map<String, ColumnRead> old = of(batch).columns();
        return Lists.filter(columns.keySet(), name -> {
            String offsets = Offsets.columnOf(name).name();
            ColumnRead was = old.get(name);
            boolean wasTimestamp = was != null && was.type().equals(Type.TIMESTAMP);
            return isRevised(name, batch)
                    || (wasTimestamp && columns.containsKey(offsets) && !old.containsKey(offsets));
        });
    }

    /** Whether a column's {@code format} now gives other values than it gave a batch. */
    public boolean isRevised(String column, StagedBatch batch) {
        ColumnRead now = columns.get(column);
        ColumnRead old = now != null && now.revised() ? columnsOf(batch).get(column) : null;
        return old != null && !old.revised();
    }

    /** Says which of these columns the batch lacks, if any. Takes the fields that this fingerprint was made from. */
    public Optional<String> gapIn(StagedBatch batch, List<Field> fields) {
        Map<String, ColumnRead> old = columnsOf(batch);
        for (Map.Entry<String, ColumnRead> column : columns.entrySet()) {
            ColumnRead was = old.get(column.getKey());
            if (!Offsets.isColumn(column.getKey())
                    && (was == null
                            || !batch.fields()
                                    .get(was.field())
                                    .equals(fields.get(column.getValue().field())))) {
                return Optional.of("'" + column.getKey() + "' was not staged from it");
            }
        }
        return Optional.empty();
    }
}
