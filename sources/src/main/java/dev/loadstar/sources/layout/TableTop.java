package dev.loadstar.sources.layout;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.SourceSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The first lines of a table, split into titles, header and rows. Titles and header are not staged, so it checks that
 * none of them is data.
 *
 * @param titles the lines above the header that were recognised as titles, not those that the model skips
 * @param header its rows as one line, which has the number of the first
 * @param body the first rows
 * @param indent the empty columns of a sheet that are left of the table
 */
public record TableTop(List<Line> titles, List<Line> headerRows, Line header, List<List<String>> body, int indent) {
    /** A line with its number from 1, as an editor or a sheet shows it. */
    public record Line(int number, List<String> cells) {}

    public TableTop(List<Line> titles, List<Line> headerRows, List<List<String>> body, int indent) {
        this(
                titles,
                headerRows,
                new Line(headerRows.get(0).number(), HeaderRows.names(Lists.map(headerRows, Line::cells))),
                body,
                indent);
    }

    /** Fails for a line that is plainly data, and gives a warning for one that may be. */
    List<String> check(String file, SourceSpec spec) {
        List<String> warnings = new ArrayList<>();
        if (!spec.options().layout().hasHeader()) {
            return warnings;
        }
        if (spec.options().layout().header().isEmpty() && !hasDeclaredName(spec)) {
            boolean values = hasValue(header) && !hasYears();
            if ((values && !hasSeries() && (isLikeBody(header) || hasDateAboveDates())) || followsFirstRow()) {
                throw missingHeader(file, spec);
            }
            if (values
                    || (isLikeBody(header)
                            && (hasValue(header) ? valuePositions().size() == 1 : namesRecurInBody()))) {
                warnings.add(file + ": line " + header.number() + " is read as the header, but looks like the rows"
                        + " below it. If it is a row, give its source"
                        + " `header: false`; `header: true` says that it is not.");
            }
        }
        firstRowAmongTitles().ifPresent(title -> {
            String finding = file + ": line " + title.number() + " is above the header, which is on line "
                    + header.number() + ", but looks like a row of data.";
            String skip = "give its source `skip: " + (header.number() - 1) + "`";
            if (adjoinsTitles() && hasValue(title) && filled(title) >= filled(header)) {
                throw new LayoutException(
                        Fault.DATA,
                        finding,
                        "If it is a title, " + skip + ". If it is a row, move the header to the top.",
                        spec.options().withSkip(header.number() - 1),
                        header.cells().size());
            }
            if (adjoinsTitles() || hasValue(title)) {
                warnings.add(finding + " It is left out as a title. If it is one, " + skip + "; if not, move the"
                        + " header to the top, or give `header: false` if the file has none.");
            }
        });
        new FirstRows(file, spec, this).check().ifPresent(warnings::add);
        return warnings;
    }

    private LayoutException missingHeader(String file, SourceSpec spec) {
        int first = titles.stream()
                .filter(title -> isLikeBody(title) && (hasValue(title) || filled(title) > 1))
                .findFirst()
                .orElse(header)
                .number();
        ReadOptions remedy = spec.options().with(spec.options().layout().withoutHeader());
        boolean skips = titles.stream().anyMatch(title -> title.number() < first);
        int cells = Math.max(
                        span(header.cells()),
                        body.stream().mapToInt(TableTop::span).max().orElse(0))
                - indent;
        return new LayoutException(
                Fault.MODEL,
                file + " seems to have no header: line " + first + " holds values, as a row does.",
                "Give source '" + spec.name() + "' `header: false`" + (skips ? " and `skip: " + (first - 1) + "`" : "")
                        + ", and name its " + Counts.of(cells, "cell") + " in order under `columns`. If that line"
                        + " does name the columns, give `header: true`.",
                skips ? remedy.withSkip(first - 1) : remedy,
                cells);
    }

    private static int span(List<String> cells) {
        return IntStream.range(0, cells.size())
                        .filter(i -> !cells.get(i).isEmpty())
                        .max()
                        .orElse(0)
                + 1;
    }

    private Optional<Line> firstRowAmongTitles() {
        return titles.stream()
                .filter(title -> title.cells().stream().noneMatch(cell -> cell.endsWith(":")))
                .filter(title -> isLikeBody(title) && (hasValue(title) || (filled(title) > 1 && !body.isEmpty())))
                .findFirst();
    }

    private boolean adjoinsTitles() {
        return !titles.isEmpty() && titles.get(titles.size() - 1).number() == header.number() - 1;
    }

    /** Whether the header is really the second row, and the first was taken for a title for its empty cells. */
    private boolean followsFirstRow() {
        return adjoinsTitles()
                && isLikeBody(header)
                && firstRowAmongTitles()
                        .filter(title -> filled(title) > 1
                                && CellShape.at(title.cells(), indent).isValue())
                        .isPresent();
    }

    private boolean hasDateAboveDates() {
        return valuePositions().stream()
                .anyMatch(position -> CellShape.at(header.cells(), position) == CellShape.MOMENT
                        && CellShape.ofColumn(body, position) == CellShape.MOMENT);
    }

    private boolean hasDeclaredName(SourceSpec spec) {

        return header.cells().stream().map(Names::loose).anyMatch(spec.looseDeclared()::contains);
    }

    /** Whether no cell differs in shape from a column of values below it. */
    private boolean isLikeBody(Line line) {
        return CellShape.filled(line.cells()).allMatch(position -> {
            CellShape column = CellShape.ofColumn(body, position);
            return !column.isValue() || column == CellShape.at(line.cells(), position);
        });
    }

    /** Whether it has a value where the rows have values too, or where there is no row to compare it with. */
    private boolean hasValue(Line line) {
        return CellShape.filled(line.cells())
                .filter(position -> CellShape.at(line.cells(), position).isValue())
                .anyMatch(position ->
                        body.isEmpty() || CellShape.ofColumn(body, position).isValue());
    }

    private static long filled(Line line) {
        return line.cells().stream().filter(cell -> !cell.isEmpty()).count();
    }

    /** Whether names of the header appear as values in two or more rows below, which suggests that it is a row too. */
    private boolean namesRecurInBody() {
        List<String> names = header.cells();
        return body.stream()
                .filter(row -> row.size() == names.size())
                .mapToLong(row -> CellShape.filled(names)
                        .filter(i -> names.get(i).equals(row.get(i)))
                        .count())
                .filter(same -> same > 0 && same < filled(header))
                .skip(1)
                .findAny()
                .isPresent();
    }

    private List<Integer> valuePositions() {
        return CellShape.filled(header.cells())
                .filter(position -> CellShape.at(header.cells(), position).isValue())
                .boxed()
                .toList();
    }

    /** Whether the header's values are all years, above columns that hold something else. */
    private boolean hasYears() {
        return valuePositions().stream()
                .allMatch(position -> isYear(header.cells(), position)
                        && (body.isEmpty() || !body.stream().allMatch(row -> isYear(row, position))));
    }

    static boolean isYear(List<String> row, int position) {
        return position < row.size() && row.get(position).matches("(?:19|20)\\d\\d");
    }

    /** Whether the header's numbers count in even steps, like a cross table's months or pandas' default names. */
    private boolean hasSeries() {
        List<String> cells = Lists.map(valuePositions(), header.cells()::get);
        if (cells.size() < 2 || !cells.stream().allMatch(cell -> cell.matches("\\d{1,9}"))) {
            return false;
        }
        int[] series = cells.stream().mapToInt(Integer::parseInt).toArray();
        int step = series[1] - series[0];
        boolean labelled = valuePositions().get(0) > indent;
        return step > 0
                && IntStream.range(1, series.length).allMatch(i -> series[i] - series[i - 1] == step)
                && ((labelled && series.length > 2) || (step == 1 && series[0] == 0));
    }
}
