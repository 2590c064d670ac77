package dev.loadstar.sources.xlsx;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.file.Glob;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.spi.source.SourceSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Picks the sheets of a workbook that a source means. */
public final class Sheets {
    private Sheets() {}

    /** The visible sheets that have data. */
    public static List<String> of(DataFile file) {
        try (Workbook book = new Workbook(file, new Archive(file))) {
            return filled(book);
        }
    }

    /** One sheet, or all that a glob matches. Each is given to {@code shaped} before they are put together. */
    public static RawTable read(DataFile file, SourceSpec spec, UnaryOperator<RawTable> shaped) {
        Archive archive = new Archive(file);
        try (Workbook book = new Workbook(file, archive)) {
            String glob = spec.options()
                    .sheet()
                    .filter(name -> (Glob.hasWildcard(name) || isList(name))
                            && !book.sheets().contains(name))
                    .orElse(null);
            if (glob == null) {
                String sheet = spec.options()
                        .sheet()
                        .map(name -> named(file, book, name))
                        .orElseGet(() -> only(file, spec, book));
                return shaped.apply(new XlsxTable(file, spec, archive, book, sheet));
            }
            List<String> matching = matching(file, book, glob);
            List<StackedSheets.Sheet> sheets = new ArrayList<>();
            List<String> warnings = new ArrayList<>();
            for (String name : Lists.filter(matching, name -> hasData(book, name))) {
                DataFile part = file.named(file.name() + " (sheet " + Values.show(name) + ")");
                if (book.isVisible(name)) {
                    sheets.add(new StackedSheets.Sheet(
                            name, part.name(), shaped.apply(new XlsxTable(part, spec, archive, book, name))));
                } else {
                    warnings.add(part.name() + " is hidden, so the glob in `sheet` leaves it out.");
                }
            }
            if (sheets.isEmpty()) {
                throw Fault.MODEL.failure(file.name() + " has no visible sheet with data that matches "
                        + Values.show(glob) + ". " + Names.suggest(glob, filled(book)));
            }
            return new StackedSheets(sheets, warnings);
        }
    }

    private static boolean isList(String sheet) {
        return sheet.startsWith("{") && sheet.endsWith("}") && !Glob.hasWildcard(sheet);
    }

    /** Each name of a list must be a sheet, so that a misspelled one loses no rows. */
    private static List<String> matching(DataFile file, Workbook book, String glob) {
        if (!isList(glob)) {
            return Lists.filter(book.sheets(), Glob.ofNames(glob).asMatchPredicate());
        }
        List<String> listed = Lists.map(
                List.of(glob.substring(1, glob.length() - 1).split(",", -1)), name -> named(file, book, name.strip()));
        return Lists.filter(book.sheets(), listed::contains);
    }

    private static String named(DataFile file, Workbook book, String name) {
        List<String> sheets = book.sheets();
        if (sheets.contains(name)) {
            return name;
        }
        List<String> alike = Lists.filter(sheets, other -> Names.loose(other).equals(Names.loose(name)));
        if (alike.size() != 1) {
            throw Fault.MODEL.failure(
                    file.name() + " has no sheet " + Values.show(name) + ". " + Names.suggest(name, sheets));
        }
        return alike.get(0);
    }

    private static List<String> filled(Workbook book) {
        return Lists.filter(book.sheets(), name -> book.isVisible(name) && hasData(book, name));
    }

    private static boolean hasData(Workbook book, String sheet) {
        return book.lines(sheet, 0).next() != null;
    }

    private static String only(DataFile file, SourceSpec spec, Workbook book) {
        List<String> filled = filled(book);
        if (filled.isEmpty()) {
            throw Fault.DATA.failure(file.name() + " has no visible sheet with data. Export it again.");
        }
        if (filled.size() > 1) {
            throw Fault.MODEL.failure(file.name() + " has several sheets with data: " + String.join(", ", filled)
                    + ". Give source '" + spec.name() + "' one of them, as in `sheet: " + filled.get(0)
                    + "`, or all with `sheet: \"*\"`.");
        }
        return filled.get(0);
    }
}
