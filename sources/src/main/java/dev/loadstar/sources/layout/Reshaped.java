package dev.loadstar.sources.layout;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.sources.table.TypedCell;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.layout.RowOptions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A table whose rows are made from those of another. It has no fast read. */
public abstract sealed class Reshaped implements RawTable permits FilledDown, Unpivoted, Untrimmed {
    final RawTable table;

    Reshaped(RawTable table) {
        this.table = table;
    }

    /** The table with the model's {@code fill_down}, {@code unpivot} and {@code trim}, in that order. */
    public static RawTable of(RawTable table, String file, SourceSpec spec) {
        RowOptions options = spec.options().layout().rows();
        RawTable shaped = table;
        if (!options.fillDown().isEmpty()) {
            shaped = new FilledDown(shaped, positions(table, "fill_down", options.fillDown(), file, spec));
        }
        if (options.unpivot().isPresent()) {
            shaped = new Unpivoted(shaped, options.unpivot().get(), file, spec);
        }
        return options.trims() ? shaped : new Untrimmed(shaped);
    }

    /** The fields' names. A column that has none is called by its position, as it is when it is staged. */
    static List<String> names(RawTable table) {
        List<Field> fields = table.fields();
        return Lists.generate(
                fields.size(),
                i -> fields.get(i).name().isEmpty()
                        ? "column_" + (i + 1)
                        : fields.get(i).name());
    }

    /** The fields that a name means: those that are spelled so, or else all that are alike. */
    static List<Integer> matching(List<String> names, String name) {
        List<Integer> all = Lists.generate(names.size(), i -> i);
        List<Integer> exact = Lists.filter(all, i -> names.get(i).equals(name));
        return exact.isEmpty()
                ? Lists.filter(all, i -> Names.loose(names.get(i)).equals(Names.loose(name)))
                : exact;
    }

    /** A declared column may be lacking here: whether it is optional is decided over all of the files. */
    static Set<Integer> positions(RawTable table, String option, List<String> columns, String file, SourceSpec spec) {
        List<String> names = names(table);
        Set<Integer> positions = new TreeSet<>();
        for (String column : columns) {
            List<Integer> found = matching(names, column);
            if (found.isEmpty() && matching(spec.declared(), column).isEmpty()) {
                throw Fault.MODEL.failure(file + " has no column " + Values.show(column) + ", which source '"
                        + spec.name() + "' names under `" + option + "`. " + Names.suggest(column, names));
            }
            positions.addAll(found);
        }
        return positions;
    }

    /** The next row with the types that its cells have, or null after the last. */
    static @Nullable TypedCell @Nullable [] nextOf(Records records) {
        @Nullable String[] texts = records.next();
        if (texts == null) {
            return null;
        }
        @Nullable TypedCell[] cells = new TypedCell[texts.length];
        for (int field = 0; field < cells.length; field++) {
            String text = texts[field];
            TypedCell typed = records.typed(field);
            cells[field] = typed != null || text == null ? typed : TypedCell.text(text);
        }
        return cells;
    }

    @Override
    public List<Field> fields() {
        return table.fields();
    }

    @Override
    public boolean isPlainText() {
        return table.isPlainText();
    }

    @Override
    public boolean hasTypedCells() {
        return table.hasTypedCells();
    }

    @Override
    public Optional<String> delimiter() {
        return table.delimiter();
    }

    @Override
    public List<String> warnings() {
        return table.warnings();
    }

    @Override
    public Optional<String> remedy(@Nullable String[] cells) {
        return table.remedy(cells);
    }
}
