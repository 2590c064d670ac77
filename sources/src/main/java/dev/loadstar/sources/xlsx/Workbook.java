package dev.loadstar.sources.xlsx;

import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.layout.TableBody;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.sources.table.TypedCell;
import dev.loadstar.sources.table.TypedCell.Kind;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** An open workbook, whose sheets are streamed. */
final class Workbook implements AutoCloseable {
    /** How a workbook spells a character that XML cannot hold. */
    private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

    /**
     * A row that is not blank.
     *
     * @param number as the sheet shows it, from 1
     * @param cells by their columns, from 0
     * @param uncalculated the columns whose cell is a formula with no saved value, which is spelled out
     */
    record Line(int number, NavigableMap<Integer, TypedCell> cells, Set<Integer> uncalculated) {
        /** The text of each column from the first, empty ones too. */
        List<String> texts() {
            String[] texts = new String[cells.isEmpty() ? 0 : cells.lastKey() + 1];
            Arrays.fill(texts, "");
            cells.forEach((column, cell) -> texts[column] = cell.text());
            return Arrays.asList(texts);
        }
    }

    private final Archive archive;
    private final ReadableWorkbook book;
    private final Map<Integer, NumberFormat> formats = new HashMap<>();
    private final Map<String, Formulas> formulas = new HashMap<>();

    Workbook(DataFile file, Archive archive) {
        this.archive = archive;
        book = parsed(() -> open(file.path()));
    }

    private ReadableWorkbook open(Path path) throws IOException {
        ReadingOptions options = new ReadingOptions(archive.hasStyles(), false);
        if (archive.partsToRespell().isEmpty()) {
            return new ReadableWorkbook(path.toFile(), options);
        }
        Path copy = Files.createTempFile("loadstar-workbook-", null);
        try {
            Respelling.copy(path, archive.partsToRespell(), copy);
            return new ReadableWorkbook(copy.toFile(), options);
        } finally {
            // It stays readable while it is open.
            Files.delete(copy);
        }
    }

    List<String> sheets() {
        return book.getSheets().map(Sheet::getName).toList();
    }

    boolean isVisible(String sheet) {
        return book.findSheet(sheet).orElseThrow().getVisibility() == SheetVisibility.VISIBLE;
    }

    /** The sheet's lines below a row, or all for 0. */
    TableBody.Lines<Line> lines(String sheet, int below) {
        Iterator<Row> rows = parsed(() -> rows(sheet).iterator());
        return () -> parsed(() -> next(sheet, rows, below)).orElse(null);
    }

    private Stream<Row> rows(String sheet) throws IOException {
        return book.findSheet(sheet).orElseThrow().openStream();
    }

    private Optional<Line> next(String sheet, Iterator<Row> rows, int below) throws IOException {
        while (rows.hasNext()) {
            Row row = rows.next();
            NavigableMap<Integer, TypedCell> cells = new TreeMap<>();
            Set<Integer> uncalculated = new TreeSet<>();
            int number = 0;
            for (Cell cell : row) {
                TypedCell typed = cell == null ? null : typed(cell);
                if (cell != null && lacksResult(sheet, cell)) {
                    typed = TypedCell.text("=" + cell.getFormula() + " (a formula with no saved value)");
                    uncalculated.add(cell.getColumnIndex());
                }
                if (typed != null && !typed.text().isEmpty()) {
                    cells.put(cell.getColumnIndex(), typed);
                    number = cell.getAddress().getRow() + 1;
                }
            }
            if (!cells.isEmpty() && number > below) {
                return Optional.of(new Line(number, cells, uncalculated));
            }
        }
        return Optional.empty();
    }

    private @Nullable TypedCell typed(Cell cell) {
        Object value = cell.getValue();
        if (value instanceof BigDecimal) {
            return format(cell).cell(cell.getRawValue());
        }
        if (value instanceof String text && text.startsWith(Respelling.DATE_MARK)) {
            return format(cell).isoCell(text.substring(1).strip());
        }
        if (value instanceof Boolean) {
            return TypedCell.of(Kind.BOOLEAN, value.toString());
        }
        if (value != null) {
            String text = unescaped(value.toString());
            return new TypedCell(Kind.TEXT, Padding.normalize(text), text);
        }
        return null;
    }

    private NumberFormat format(Cell cell) {
        return formats.computeIfAbsent(
                Objects.requireNonNullElse(cell.getDataFormatId(), 0),
                id -> new NumberFormat(id, cell.getDataFormatString(), book.isDate1904()));
    }

    private boolean lacksResult(String sheet, Cell cell) throws IOException {
        if (!Formulas.mayLackResult(cell, archive.awaitsCalculation())) {
            return false;
        }
        Formulas known = formulas.get(sheet);
        if (known == null) {
            try (Stream<Row> rows = rows(sheet)) {
                known = new Formulas(rows, archive.awaitsCalculation());
            }
            formulas.put(sheet, known);
        }
        return known.lacksResult(cell);
    }

    private static String unescaped(String text) {
        return ESCAPE.matcher(text)
                .replaceAll(
                        match -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(match.group(1), 16))));
    }

    private interface Parsing<T> {
        T run() throws IOException;
    }

    /** On a damaged part the parser throws all sorts of unchecked exceptions. */
    private <T> T parsed(Parsing<T> parsing) {
        try {
            return parsing.run();
        } catch (IOException | RuntimeException e) {
            throw archive.damaged(e);
        }
    }

    @Override
    public void close() {
        try {
            book.close();
        } catch (IOException e) {
            throw archive.damaged(e);
        }
    }
}
