package dev.loadstar.sources.layout;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.sources.table.TypedCell;
import dev.loadstar.sources.table.TypedRecords;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.layout.RowOptions;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a row of each cell in the columns that are not kept. Its fields are the kept columns, the excluded ones, which
 * the model must find and which stay empty, and the two new ones.
 */
final class Unpivoted extends Reshaped {
    private final String file;
    private final List<String> names;
    private final List<Integer> kept;
    private final List<Integer> turned;
    private final List<Field> fields = new ArrayList<>();

    Unpivoted(RawTable table, RowOptions.Unpivot unpivot, String file, SourceSpec spec) {
        super(table);
        this.file = file;
        names = names(table);
        Set<Integer> staying = positions(table, "keep", unpivot.keep(), file, spec);
        kept = List.copyOf(staying);
        Set<String> excluded = Set.copyOf(Lists.map(unpivot.excluded(), Names::loose));
        List<Integer> others = Lists.filter(Lists.generate(names.size(), i -> i), i -> !staying.contains(i));
        turned = Lists.filter(others, i -> !excluded.contains(Names.loose(names.get(i))));
        if (turned.isEmpty()) {
            throw Fault.DATA.failure(file + " has no column that source '" + spec.name()
                    + "' does not `keep` or `exclude`, so `unpivot` would lose its rows.");
        }
        List<Field> wide = table.fields();
        Stream.concat(kept.stream(), others.stream().filter(i -> !turned.contains(i)))
                .forEach(i -> fields.add(new Field(names.get(i), wide.get(i).type(), Optional.empty())));
        fields.add(Field.of(unpivot.name(), Type.TEXT));
        Optional<Type> widest = turned.stream()
                .flatMap(i -> wide.get(i).type().stream())
                .reduce((left, right) -> left.widen(right).orElse(Type.TEXT));
        fields.add(new Field(unpivot.value(), widest, Optional.empty()));
    }

    @Override
    public List<Field> fields() {
        return List.copyOf(fields);
    }

    @Override
    public List<String> warnings() {
        TotalWords words = new TotalWords(List.of());
        return Stream.concat(
                        table.warnings().stream(),
                        turned.stream()
                                .map(names::get)
                                .filter(words::isLabel)
                                .map(name -> file + ": `unpivot` makes rows of column " + Values.show(name)
                                        + ", which may be a total of the others. If it is, name it under `exclude`."))
                .toList();
    }

    @Override
    public Optional<String> remedy(@Nullable String[] cells) {
        return Optional.empty();
    }

    @Override
    public Records records(Set<Integer> wanted) {
        Set<Integer> read = new HashSet<>(turned);
        wanted.stream().filter(field -> field < kept.size()).map(kept::get).forEach(read::add);
        return new Turning(table.records(read));
    }

    private final class Turning extends TypedRecords {
        private final Records records;
        private @Nullable TypedCell @Nullable [] wide;
        private long row;

        /** How many cells of the wide row have been given. */
        private int given;

        Turning(Records records) {
            this.records = records;
        }

        @Override
        protected @Nullable TypedCell @Nullable [] nextCells() {
            if (wide == null || given == turned.size()) {
                wide = nextOf(records);
                row++;
                given = 0;
            }
            if (wide == null) {
                return null;
            }
            problem = records.problem();
            if (wide.length != names.size()) {
                return malformed(wide);
            }
            @Nullable TypedCell[] cells = new TypedCell[fields.size()];
            for (int field = 0; field < kept.size(); field++) {
                cells[field] = wide[kept.get(field)];
            }
            int column = turned.get(given++);
            cells[cells.length - 2] = TypedCell.text(names.get(column));
            cells[cells.length - 1] = wide[column];
            return cells;
        }

        /** One bad row for the whole line. It never has a cell for each field, or its cells would be given their names. */
        private @Nullable TypedCell[] malformed(@Nullable TypedCell[] line) {
            @Nullable
            String[] texts =
                    Stream.of(line).map(cell -> cell == null ? "" : cell.text()).toArray(String[]::new);
            problem = Counts.of(line.length, "field") + " where the header has " + names.size()
                    + table.remedy(texts).map(remedy -> ". " + remedy).orElse("");
            wide = null;
            return line.length == fields.size() ? Arrays.copyOf(line, line.length + 1) : line;
        }

        @Override
        public Optional<String> place() {
            return Optional.of("row " + row + " of the file"
                    + (given == 0 ? "" : ", under " + Values.show(names.get(turned.get(given - 1)))));
        }

        @Override
        public void close() {
            records.close();
        }
    }
}
