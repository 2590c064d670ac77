package dev.loadstar.sources.xlsx;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.sources.format.ColumnTally;
import dev.loadstar.sources.format.RawTable;
import dev.loadstar.sources.format.Records;
import dev.loadstar.sources.format.TypedCell;
import dev.loadstar.sources.format.TypedRecords;
import dev.loadstar.sources.location.DataFile;
import dev.loadstar.sources.xlsx.Workbook.Line;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.text.Names;
import dev.loadstar.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One sheet of a workbook. It is read once to learn its columns, and once more for its rows. */
public final class XlsxTable implements RawTable {
    private static final int ROWS_SAMPLED = 50;

    private final DataFile file;
    private final SourceSpec spec;
    private final Archive archive;
    private final String sheet;
    private final Line header;
    private final List<Field> fields = new ArrayList<>();

    /** The sheet's column for each field. */
    private final List<Integer> columns = new ArrayList<>();

    public XlsxTable(DataFile file, SourceSpec spec) {
        this.file = file;
        this.spec = spec;
        archive = new Archive(file);
        NavigableMap<Integer, ColumnTally> tallies = new TreeMap<>();
        Function<Integer, ColumnTally> fresh =
                column -> new ColumnTally(spec.options().nulls());
        try (Workbook book = new Workbook(file, archive)) {
            sheet = spec.options().sheet().map(name -> named(book, name)).orElseGet(() -> only(book));
            header = header(book);
            header.cells().keySet().forEach(column -> tallies.computeIfAbsent(column, fresh));
            Supplier<@Nullable Line> lines = below(book, header.number());
            for (Line line = lines.get(); line != null; line = lines.get()) {
                line.cells()
                        .forEach((column, cell) ->
                                tallies.computeIfAbsent(column, fresh).add(cell));
            }
        }
        tallies.forEach((column, tally) -> {
            TypedCell name = header.cells().get(column);
            columns.add(column);
            fields.add(tally.field(name == null ? "" : name.text()));
        });
    }

    private String named(Workbook book, String name) {
        List<String> sheets = book.sheets();
        if (sheets.contains(name)) {
            return name;
        }
        List<String> alike = sheets.stream()
                .filter(other -> Names.loose(other).equals(Names.loose(name)))
                .toList();
        if (alike.size() != 1) {
            throw new LoadstarException(
                    Fault.MODEL,
                    file.name() + " has no sheet " + Values.show(name) + ". " + Names.suggest(name, sheets));
        }
        return alike.get(0);
    }

    /** The visible sheets that have data. */
    public static List<String> sheets(DataFile file) {
        try (Workbook book = new Workbook(file, new Archive(file))) {
            return filled(book);
        }
    }

    private static List<String> filled(Workbook book) {
        return book.sheets().stream()
                .filter(name -> book.isVisible(name) && book.lines(name).get() != null)
                .toList();
    }

    private String only(Workbook book) {
        List<String> filled = filled(book);
        if (filled.isEmpty()) {
            throw new LoadstarException(Fault.DATA, file.name() + " has no visible sheet with data. Export it again.");
        }
        if (filled.size() > 1) {
            throw new LoadstarException(
                    Fault.MODEL,
                    file.name() + " has several sheets with data: " + String.join(", ", filled) + ". Give source '"
                            + spec.name() + "' one of them, as in `sheet: " + filled.get(0) + "`.");
        }
        return filled.get(0);
    }

    private Supplier<@Nullable Line> below(Workbook book, int row) {
        Supplier<@Nullable Line> lines = book.lines(sheet);
        return () -> {
            Line line = lines.get();
            while (line != null && line.number() <= row) {
                line = lines.get();
            }
            return line;
        };
    }

    private Line header(Workbook book) {
        Optional<Integer> skip = spec.options().skip();
        Supplier<@Nullable Line> lines = below(book, skip.orElse(0));
        List<Line> first = new ArrayList<>();
        for (Line line = lines.get(); line != null && first.size() < ROWS_SAMPLED; line = lines.get()) {
            first.add(line);
        }
        if (first.isEmpty()) {
            throw new LoadstarException(
                    Fault.DATA,
                    "The sheet " + Values.show(sheet) + " of " + file.name() + " has no header. Check `sheet`"
                            + (skip.isPresent() ? " and `skip`." : "."));
        }
        return skip.isPresent() ? first.get(0) : new HeaderChoice(first, spec.declared()).header();
    }

    @Override
    public List<Field> fields() {
        return List.copyOf(fields);
    }

    @Override
    public boolean isPlainText() {
        return true;
    }

    @Override
    public boolean hasTypedCells() {
        return true;
    }

    @Override
    public Records records(Set<Integer> wanted) {
        Workbook book = new Workbook(file, archive);
        Supplier<@Nullable Line> lines = below(book, header.number());
        return new TypedRecords() {
            @Override
            protected @Nullable TypedCell @Nullable [] nextCells() {
                Line line = lines.get();
                if (line == null) {
                    return null;
                }
                @Nullable TypedCell[] cells = new TypedCell[columns.size()];
                wanted.forEach(field -> cells[field] = line.cells().get(columns.get(field)));
                return cells;
            }

            @Override
            public void close() {
                book.close();
            }
        };
    }
}
