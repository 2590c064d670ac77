package dev.loadstar.cli.rows;

import dev.loadstar.cli.output.Amounts;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.metric.Heading;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.RichText;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.jspecify.annotations.Nullable;

/** A workbook. Text is written inline, so it is never taken for a formula, and no table of strings grows in memory. A full
 * sheet goes on in the next. */
final class XlsxPrinter implements RowPrinter {
    private static final int LONGEST_TEXT = 32_767;
    private static final int ROWS_HELD = 1000;
    private static final int CHARACTERS_HELD = 1_000_000;
    private static final int WIDEST_COLUMN = 60;

    /** What XML cannot hold, and what a reader would take for the escape of it. */
    private static final Pattern ESCAPED =
            Pattern.compile("[\\x00-\\x08\\x0B\\x0C\\x0E-\\x1F\\uFFFE\\uFFFF]|_(?=x\\p{XDigit}{4})");

    private final Workbook workbook;
    private final List<Heading> headings;
    private final Consumer<String> warnings;
    private final Set<String> inexact = new LinkedHashSet<>();
    private Worksheet sheet;
    private List<String> names = List.of();
    private int[] widths = {};
    private int sheets = 1;
    private int line;
    private long rows;
    private long charactersHeld;

    XlsxPrinter(OutputStream stream, List<Heading> headings, Consumer<String> warnings) {
        this.workbook = new Workbook(stream, "loadstar", null);
        this.headings = headings;
        this.warnings = warnings;
        this.sheet = workbook.newWorksheet("Answer");
    }

    @Override
    public void columns(List<String> names) {
        if (names.size() > Worksheet.MAX_COLS) {
            throw beyondExcel("a sheet has " + Amounts.count(Worksheet.MAX_COLS) + " columns");
        }
        this.names = names;
        header();
    }

    @Override
    public void row(List<@Nullable Object> values) {
        try {
            if (line == Worksheet.MAX_ROWS) {
                sheet.finish();
                sheets++;
                sheet = workbook.newWorksheet("Answer " + sheets);
                header();
            }
            rows++;
            for (int column = 0; column < values.size(); column++) {
                Object value = values.get(column);
                if (value != null) {
                    cell(column, value);
                }
            }
            line++;
            if (line % ROWS_HELD == 0 || charactersHeld > CHARACTERS_HELD) {
                sheet.flush();
                charactersHeld = 0;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void finish() {
        try {
            workbook.finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (sheets > 1) {
            warnings.accept("The rows are more than a sheet holds, so they go on over " + sheets + " sheets.");
        }
        inexact.forEach(name -> warnings.accept("Excel cannot hold some values of " + Values.show(name)
                + " exactly, so those are written as text. Parquet keeps their type."));
    }

    private void header() {
        line = 0;
        widths = new int[names.size()];
        for (int column = 0; column < names.size(); column++) {
            text(column, names.get(column));
            sheet.style(0, column).bold().set();
        }
        sheet.freezePane(0, 1);
        line++;
    }

    private void cell(int column, Object value) {
        if (value instanceof String text) {
            text(column, text);
        } else if (value instanceof Boolean truth) {
            sheet.value(line, column, truth);
            widen(column, "FALSE".length());
        } else {
            Optional<Heading> heading = headings.isEmpty() ? Optional.empty() : Optional.of(headings.get(column));
            Optional<ExcelNumber> number = ExcelNumber.of(value, heading);
            if (number.isPresent()) {
                sheet.value(line, column, number.get().value());
                sheet.style(line, column).format(number.get().format()).set();
                // A number that is wider than its column shows as ####.
                widen(
                        column,
                        Math.max(
                                Values.format(value).length() * 4 / 3,
                                number.get().format().length()));
            } else {
                text(column, Values.format(value));
                inexact.add(names.get(column));
            }
        }
    }

    private void text(int column, String text) {
        if (text.length() > LONGEST_TEXT) {
            throw beyondExcel("a cell holds " + Amounts.count(LONGEST_TEXT) + " characters, and row " + rows + " has "
                    + Amounts.count(text.length()) + " in " + Values.show(names.get(column)));
        }
        String escaped = ESCAPED.matcher(text)
                .replaceAll(found -> "_x"
                        + HexFormat.of()
                                .withUpperCase()
                                .toHexDigits(found.group().charAt(0)) + "_");
        if (escaped.equals(escaped.strip())) {
            sheet.inlineString(line, column, escaped);
        } else {
            // The library marks the spaces at the ends as significant only in rich text.
            sheet.inlineString(
                    line, column, RichText.builder().run(escaped).end().build());
        }
        widen(column, text.length());
        charactersHeld += text.length();
    }

    /** Only the rows before the first flush count, as the widths come first in the file. */
    private void widen(int column, int characters) {
        if (characters > widths[column]) {
            widths[column] = characters;
            sheet.width(column, Math.min(WIDEST_COLUMN, characters + 3));
        }
    }

    private static LoadstarException beyondExcel(String limit) {
        return Fault.MODEL.failure("The answer does not fit in xlsx: " + limit + ". Write .csv or .parquet instead.");
    }
}
