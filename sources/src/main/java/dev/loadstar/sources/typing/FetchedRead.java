package dev.loadstar.sources.typing;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.SourceSpec;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Consumer;

/** The read of rows fetched from a server. It sees only the staged columns, so no excluded value can reach a reject. */
public final class FetchedRead extends CarefulRead {
    private final Consumer<List<String>> onStaged;

    /**
     * Starts the read.
     *
     * @param table has one field for each of the columns that the source has, in their order
     * @param onStaged gets the warnings once the rows are loaded
     */
    public FetchedRead(
            SourceSpec spec,
            String shown,
            RawTable table,
            List<Mapping> columns,
            ZoneId zone,
            Consumer<List<String>> onStaged) {
        super(spec, shown, table, new NotationScan(table, spec.options()), renumbered(columns), zone, () -> {});
        this.onStaged = onStaged;
    }

    /** The columns that the source has. The others are staged as NULL. */
    public static List<Mapping> present(List<Mapping> columns) {
        return Lists.filter(columns, column -> column.field().isPresent());
    }

    /** The columns, with their fields counted among those that are {@link #present}. */
    public static List<Mapping> renumbered(List<Mapping> columns) {
        List<Mapping> present = present(columns);
        return Lists.map(columns, column -> column.withField(column.field().map(field -> present.indexOf(column))));
    }

    /** A server can filter on a watermark only if no `format`, `timezone` or `nulls` changes what its values mean. */
    public static boolean serverCanFilter(SourceSpec spec, Mapping mark) {
        return mark.field().isPresent()
                && mark.cells().isPlain()
                && !new NullSpellings(spec.options().nulls())
                        .mayHave(mark.column().type());
    }

    @Override
    public List<String> warnings() {
        return List.of();
    }

    @Override
    public void verify() {
        onStaged.accept(super.warnings());
    }
}
