package dev.loadstar.sources.xlsx;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.layout.HeaderRows;
import dev.loadstar.sources.layout.TableBody;
import dev.loadstar.sources.layout.TableTop;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.sources.table.TypeInference;
import dev.loadstar.sources.table.TypedCell;
import dev.loadstar.sources.table.TypedRecords;
import dev.loadstar.sources.xlsx.Workbook.Line;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.SourceSpec;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One sheet of a workbook. It is read once to learn its columns, and once more for its rows. */
final class XlsxTable implements RawTable {
    private static final int ROWS_SAMPLED = 50;

    private final DataFile file;
    private final SourceSpec spec;
    private final Archive archive;
    private final String sheet;
    private final Line header;
    private final TableBody<Line> body;
    private final List<Field> fields = new ArrayList<>();

    /** The sheet's column for each field. */
    private final List<Integer> columns = new ArrayList<>();

    XlsxTable(DataFile file, SourceSpec spec, Archive archive, Workbook book, String sheet) {
        this.file = file;
        this.spec = spec;
        this.archive = archive;
        this.sheet = sheet;
        NavigableMap<Integer, TypeInference> tallies = new TreeMap<>();
        Function<Integer, TypeInference> fresh =
                column -> new TypeInference(spec.options().nulls());
        List<Line> first = firstLines(book);
        header = header(book, first);
        body = new TableBody<>(file.name(), spec, top(first), this::lines, Line::texts);
        header.cells().keySet().forEach(column -> tallies.computeIfAbsent(column, fresh));
        TableBody.Lines<Line> lines = body.rows(book.lines(sheet, header.number()));
        for (Line line = lines.next(); line != null; line = lines.next()) {
            Set<Integer> uncalculated = line.uncalculated();
            line.cells().forEach((column, cell) -> {
                TypeInference tally = tallies.computeIfAbsent(column, fresh);
                if (!uncalculated.contains(column)) {
                    tally.add(cell);
                }
            });
        }
        tallies.forEach((column, tally) -> {
            TypedCell name = header.cells().get(column);
            columns.add(column);
            fields.add(tally.field(name == null ? "" : name.text()));
        });
    }

    /** The lines below the header, of a workbook that is closed with them. */
    private TableBody.Lines<Line> lines() {
        Workbook book = new Workbook(file, archive);
        TableBody.Lines<Line> lines = book.lines(sheet, header.number());
        return new TableBody.Lines<>() {
            @Override
            public @Nullable Line next() {
                return lines.next();
            }

            @Override
            public void close() {
                book.close();
            }
        };
    }

    private List<Line> firstLines(Workbook book) {
        TableBody.Lines<Line> lines = book.lines(sheet, spec.options().skip().orElse(0));
        List<Line> first = new ArrayList<>();
        for (Line line = lines.next(); line != null && first.size() < ROWS_SAMPLED; line = lines.next()) {
            first.add(line);
        }
        return first;
    }

    private TableTop top(List<Line> first) {
        List<TableTop.Line> above = first.stream()
                .filter(line -> line.number() <= header.number())
                .map(XlsxTable::numbered)
                .toList();
        int titles = Math.max(0, above.size() - spec.options().layout().headerHeight());
        return new TableTop(
                above.subList(0, titles),
                above.isEmpty() ? List.of(numbered(header)) : above.subList(titles, above.size()),
                first.stream()
                        .filter(line -> line.number() > header.number())
                        .map(Line::texts)
                        .toList(),
                first.stream().mapToInt(line -> line.cells().firstKey()).min().orElse(0));
    }

    /** The declared names as a line above the rows. They begin in column A, unless the rows reach too far for that. */
    private Line declaredHeader(Workbook book) {
        int skip = spec.options().skip().orElse(0);
        IntSummaryStatistics used = new IntSummaryStatistics();
        TableBody.Lines<Line> lines = book.lines(sheet, skip);
        for (Line line = lines.next(); line != null; line = lines.next()) {
            line.cells().keySet().forEach(used::accept);
        }
        List<String> names = spec.declared();
        int start = Math.max(used.getMax() + 1, names.size()) - names.size();
        if (start > used.getMin()) {
            throw Fault.DATA.failure(file.name() + " has " + Counts.of(used.getMax() - used.getMin() + 1L, "column")
                    + " where `columns` names " + names.size()
                    + ". Under `header: false` it must name them all, in order.");
        }
        NavigableMap<Integer, TypedCell> cells = new TreeMap<>();
        names.forEach(name -> cells.put(start + cells.size(), TypedCell.text(name)));
        return new Line(skip, cells, Set.of());
    }

    private Line header(Workbook book, List<Line> first) {
        if (!spec.options().layout().hasHeader()) {
            return declaredHeader(book);
        }
        Optional<Integer> skip = spec.options().skip();
        if (first.isEmpty()) {
            throw Fault.DATA.failure("The sheet " + Values.show(sheet) + " of " + file.name()
                    + " has no header. Check `sheet`" + (skip.isPresent() ? " and `skip`." : "."));
        }
        Line found = skip.isPresent() ? first.get(0) : new HeaderChoice(first, spec.looseDeclared()).header();
        int height = spec.options().layout().headerHeight();
        int top = HeaderRows.first(first.stream().map(XlsxTable::numbered).toList(), first.indexOf(found), height);
        if (top + height > first.size()) {
            throw Fault.DATA.failure("The sheet " + Values.show(sheet) + " of " + file.name() + " ends within the "
                    + height + " rows of `header_rows`.");
        }
        return joined(first.subList(top, top + height));
    }

    /** The rows of a header as one line, which has the number of the last. */
    private static Line joined(List<Line> rows) {
        List<String> names = HeaderRows.names(rows.stream().map(Line::texts).toList());
        NavigableMap<Integer, TypedCell> cells = new TreeMap<>();
        for (int column = 0; column < names.size(); column++) {
            if (!names.get(column).isEmpty()) {
                cells.put(column, TypedCell.text(names.get(column)));
            }
        }
        return new Line(rows.get(rows.size() - 1).number(), cells, Set.of());
    }

    private static TableTop.Line numbered(Line line) {
        return new TableTop.Line(line.number(), line.texts());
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
    public List<String> warnings() {
        return body.warnings();
    }

    @Override
    public Optional<String> remedy(@Nullable String[] cells) {
        return body.remedy(cells);
    }

    @Override
    public Records records(Set<Integer> wanted) {
        TableBody.Lines<Line> lines = body.rows(lines());
        return new TypedRecords() {

            @Override
            protected @Nullable TypedCell @Nullable [] nextCells() {
                Line line = lines.next();
                if (line == null) {
                    return null;
                }
                problem = null;
                @Nullable TypedCell[] cells = new TypedCell[columns.size()];
                for (int field : wanted) {
                    TypedCell cell = line.cells().get(columns.get(field));
                    cells[field] = cell;
                    if (problem == null && cell != null && line.uncalculated().contains(columns.get(field))) {
                        problem = "column " + Values.show(fields.get(field).name()) + ": " + Values.show(cell.text())
                                + " was never calculated. Recalculate the workbook in a spreadsheet and save it, or"
                                + " name the column under `exclude`";
                    }
                }
                return cells;
            }

            @Override
            public void close() {
                lines.close();
            }
        };
    }
}
