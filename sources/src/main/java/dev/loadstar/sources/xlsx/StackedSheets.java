package dev.loadstar.sources.xlsx;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.spi.source.Field;
import dev.loadstar.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Several sheets as one table, matched by column name, with each row's sheet as the last field. The workbook stays one
 * unit, so that a sheet which is renamed or deleted leaves no rows behind in an incremental source.
 */
final class StackedSheets implements RawTable {
    private static final String SHEET = "_sheet";

    /** @param shown what messages call it */
    record Sheet(String name, String shown, RawTable table) {}

    private final List<Sheet> sheets;
    private final List<String> warnings;
    private final List<Field> fields = new ArrayList<>();

    /** For each sheet, its own position of each field that it has. */
    private final List<Map<Integer, Integer>> positions = new ArrayList<>();

    StackedSheets(List<Sheet> sheets, List<String> warnings) {
        this.sheets = sheets;
        this.warnings = warnings;
        List<String> names = new ArrayList<>();
        sheets.forEach(sheet -> positions.add(match(Lists.map(sheet.table().fields(), Field::name), names)));
        for (int field = 0; field < names.size(); field++) {
            fields.add(merged(field, names.get(field)));
        }
        fields.add(Field.of(SHEET, Type.TEXT));
    }

    /** Adds to {@code all} the names that it lacks. Exact spellings go first, so that a loose match cannot take their place. */
    private static Map<Integer, Integer> match(List<String> own, List<String> all) {
        Map<Integer, Integer> found = new HashMap<>();
        BitSet placed = new BitSet();
        for (UnaryOperator<String> spelling : List.<UnaryOperator<String>>of(name -> name, Names::loose)) {
            Map<String, Deque<Integer>> free = new HashMap<>();
            for (int field = 0; field < all.size(); field++) {
                if (!found.containsKey(field)) {
                    free.computeIfAbsent(spelling.apply(all.get(field)), any -> new ArrayDeque<>())
                            .add(field);
                }
            }
            for (int position = placed.nextClearBit(0);
                    position < own.size();
                    position = placed.nextClearBit(position + 1)) {
                Deque<Integer> alike = free.get(spelling.apply(own.get(position)));
                if (alike != null && !alike.isEmpty()) {
                    found.put(alike.remove(), position);
                    placed.set(position);
                }
            }
        }
        for (int position = placed.nextClearBit(0);
                position < own.size();
                position = placed.nextClearBit(position + 1)) {
            found.put(all.size(), position);
            all.add(own.get(position));
        }
        return found;
    }

    private Field merged(int field, String name) {
        List<Type> types = new ArrayList<>();
        List<String> lacking = new ArrayList<>();
        for (int i = 0; i < sheets.size(); i++) {
            List<Field> own = sheets.get(i).table().fields();
            Integer position = positions.get(i).get(field);
            if (position != null) {
                own.get(position).type().ifPresent(types::add);
            } else if (own.stream().anyMatch(other -> other.type().isPresent())) {
                lacking.add(sheets.get(i).shown());
            }
        }
        Optional<Type> widest =
                types.stream().reduce((left, right) -> left.widen(right).orElse(Type.TEXT));
        return new Field(name, widest, Optional.empty(), List.of(), false, lacking);
    }

    @Override
    public List<Field> fields() {
        return List.copyOf(fields);
    }

    @Override
    public boolean isPlainText() {
        return sheets.get(0).table().isPlainText();
    }

    @Override
    public boolean hasTypedCells() {
        return true;
    }

    @Override
    public List<String> warnings() {
        return Stream.concat(warnings.stream(), sheets.stream().flatMap(sheet -> sheet.table().warnings().stream()))
                .toList();
    }

    @Override
    public Records records(Set<Integer> wanted) {
        return new Stacked(wanted);
    }

    private final class Stacked implements Records {
        private final Set<Integer> wanted;
        private int sheet = -1;
        private long row;
        private Records current = () -> null;

        Stacked(Set<Integer> wanted) {
            this.wanted = wanted;
        }

        @Override
        public @Nullable String @Nullable [] next() {
            @Nullable String[] own = current.next();
            while (own == null && sheet + 1 < sheets.size()) {
                current.close();
                sheet++;
                row = 0;
                current = sheets.get(sheet)
                        .table()
                        .records(Set.copyOf(Maps.filterKeys(positions.get(sheet), wanted::contains)
                                .values()));
                own = current.next();
            }
            if (own == null) {
                return null;
            }
            row++;
            @Nullable String[] cells = new String[fields.size()];
            for (Map.Entry<Integer, Integer> position : positions.get(sheet).entrySet()) {
                cells[position.getKey()] = own[position.getValue()];
            }
            cells[cells.length - 1] = sheets.get(sheet).name();
            return cells;
        }

        @Override
        public @Nullable String value(int field, Type type) {
            Integer position = positions.get(sheet).get(field);
            return position == null ? null : current.value(position, type);
        }

        @Override
        public @Nullable String problem() {
            return current.problem();
        }

        @Override
        public Optional<String> place() {
            return Optional.of("sheet " + Values.show(sheets.get(sheet).name()) + ", "
                    + current.place().orElse("row " + row));
        }

        @Override
        public void close() {
            current.close();
        }
    }
}
