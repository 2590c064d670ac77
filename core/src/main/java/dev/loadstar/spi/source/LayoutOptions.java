package dev.loadstar.spi.source;

import dev.loadstar.spi.source.layout.LineOptions;
import dev.loadstar.spi.source.layout.RowOptions;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Where the table is in a text file or a sheet. Giving an option, even with its default value, turns off the check that
 * would guess at it, which is why each is optional.
 *
 * @param header whether a line names the columns; if not, the declared names are those of the cells, in order
 * @param skipFooter the last rows that are not data, blank ones not counted
 * @param quote the character around a cell, or {@link #NO_QUOTE}
 * @param headerRows the rows whose cells are joined into the names
 */
public record LayoutOptions(
        Optional<Boolean> header,
        Optional<Integer> skipFooter,
        Optional<Character> quote,
        Optional<Integer> headerRows,
        LineOptions lines,
        RowOptions rows) {
    public static final LayoutOptions NONE = new LayoutOptions(
            Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty(), LineOptions.NONE, RowOptions.NONE);

    /** Stands for {@code quote: none}. Unicode reserves it, so no cell begins with it. */
    public static final char NO_QUOTE = LineOptions.NO_MARK;

    public boolean hasHeader() {
        return header.orElse(true);
    }

    public int headerHeight() {
        return headerRows.orElse(1);
    }

    public int footerRows() {
        return skipFooter.orElse(0);
    }

    public char quoteMark() {
        return quote.orElse('"');
    }

    /** The quote as a model writes it. */
    public String quoteName() {
        return name(quoteMark());
    }

    private static String name(char mark) {
        return mark == NO_QUOTE ? "none" : String.valueOf(mark);
    }

    /** The options that are given, by their keys in a model. */
    public Map<String, Object> given() {
        Map<String, Object> given = new LinkedHashMap<>();
        header.ifPresent(value -> given.put("header", value));
        headerRows.ifPresent(value -> given.put("header_rows", value));
        skipFooter.ifPresent(value -> given.put("skip_footer", value));
        quote.ifPresent(mark -> given.put("quote", name(mark)));
        lines.escape().ifPresent(mark -> given.put("escape", name(mark)));
        lines.comment().ifPresent(mark -> given.put("comment", name(mark)));
        if (!lines.widths().isEmpty()) {
            given.put("widths", lines.widths());
        }
        if (lines.padsShortRows()) {
            given.put("short_rows", "pad");
        }
        if (!rows.trims()) {
            given.put("trim", false);
        }
        if (!rows.fillDown().isEmpty()) {
            given.put("fill_down", rows.fillDown());
        }
        rows.unpivot().ifPresent(value -> given.put("unpivot", value));
        return given;
    }

    public LayoutOptions withHeader(boolean value) {
        return new LayoutOptions(Optional.of(value), skipFooter, quote, headerRows, lines, rows);
    }

    public LayoutOptions withoutHeader() {
        return withHeader(false);
    }

    public LayoutOptions withHeaderRows(int count) {
        return new LayoutOptions(header, skipFooter, quote, Optional.of(count), lines, rows);
    }

    public LayoutOptions withFooter(int count) {
        return new LayoutOptions(header, Optional.of(count), quote, headerRows, lines, rows);
    }

    public LayoutOptions withQuote(char mark) {
        return new LayoutOptions(header, skipFooter, Optional.of(mark), headerRows, lines, rows);
    }

    public LayoutOptions with(LineOptions value) {
        return new LayoutOptions(header, skipFooter, quote, headerRows, value, rows);
    }

    public LayoutOptions with(RowOptions value) {
        return new LayoutOptions(header, skipFooter, quote, headerRows, lines, value);
    }
}
