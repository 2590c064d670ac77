package dev.loadstar.sources.layout;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.SourceSpec;
import java.util.List;
import java.util.Optional;

/** Checks the line between a header and its rows, so that no name is staged as a row and no row is lost in a name. */
record FirstRows(String file, SourceSpec spec, TableTop top) {
    /** How far below the header a truer one is looked for. */
    private static final int MOST_ROWS = 4;

    /** Fails for what is plain, and gives a warning for what may be. */
    Optional<String> check() {
        LayoutOptions layout = spec.options().layout();
        if (!layout.hasHeader()) {
            return Optional.empty();
        }
        if (layout.headerRows().isPresent()) {
            checkHeaderRows();
            return Optional.empty();
        }
        List<List<String>> rows = Lists.map(
                top.body(), row -> Lists.map(row, cell -> spec.options().nulls().contains(cell) ? "" : cell));
        int names = 0;
        HeaderRows.Evidence evidence = HeaderRows.Evidence.NONE;
        for (int row = 0; row < Math.min(MOST_ROWS, rows.size() - 1) && evidence == HeaderRows.Evidence.NONE; row++) {
            List<List<String>> below = Lists.filter(rows.subList(row + 1, rows.size()), other -> !isTooLong(other));
            if (isTooLong(rows.get(row))) {
                break;
            }
            evidence = HeaderRows.namesColumns(rows.get(row), below);
            names = row + 1;
            // A header with a value may be a title, such as "Year, 2024", and so may the row below it.
            if (HeaderRows.isData(rows.get(row), below)
                    && top.header().cells().stream()
                            .noneMatch(cell -> CellShape.of(cell).isValue())) {
                break;
            }
        }
        if (evidence == HeaderRows.Evidence.NONE) {
            return Optional.empty();
        }
        String finding =
                file + ": row " + names + " has words above columns of numbers or dates, as units or names do.";
        String advice = "If it is part of the header, give source '" + spec.name() + "' `header_rows: " + (names + 1)
                + "`. If it is the header, `skip` the lines above it. If it is a row, give `header_rows: 1`.";
        boolean belowData = names > 1 && HeaderRows.isData(rows.get(0), rows.subList(names, rows.size()));
        if (evidence == HeaderRows.Evidence.PLAIN && !belowData && !spec.rejectsBadValues()) {
            throw new LayoutException(
                    Fault.DATA,
                    finding,
                    advice,
                    spec.options().with(layout.withHeaderRows(names + 1)),
                    top.header().cells().size());
        }
        return Optional.of(finding + " " + advice);
    }

    private void checkHeaderRows() {
        LayoutOptions layout = spec.options().layout();
        List<TableTop.Line> lines = top.headerRows();
        TableTop.Line last = lines.get(lines.size() - 1);
        if (lines.size() > 1 && layout.header().isEmpty() && HeaderRows.isData(last.cells(), top.body())) {
            throw Fault.DATA.failure(file + ": `header_rows: " + layout.headerHeight() + "` takes line " + last.number()
                    + " for names, but it looks like a row of data. Blank lines do not count. Give source '"
                    + spec.name()
                    + "' fewer `header_rows`, or `header: true` if that line does name the columns.");
        }
    }

    /** The cells of such a row may be in other columns than their own. */
    private boolean isTooLong(List<String> row) {
        return CellShape.filled(row)
                .anyMatch(position -> position >= top.header().cells().size());
    }
}
