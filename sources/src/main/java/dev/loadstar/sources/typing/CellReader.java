package dev.loadstar.sources.typing;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.table.DoubleDigits;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.spi.source.CellFormat;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.text.Normalizer;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the cells of one column. The fast reads of CSV and Parquet are shortcuts that must agree with it. */
public final class CellReader {
    private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "1");
    private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0");

    private interface Parser {
        @Nullable
        Object parse(String text) throws BadValue;
    }

    private final boolean plainText;
    private final boolean trims;
    private final Type sourceType;
    private final NullSpellings nulls;
    private final Parser parser;

    /** Reads cells that the file has as {@code sourceType}, and that are padded if it is {@code plainText}. */
    public CellReader(
            Mapping mapping,
            Type sourceType,
            boolean plainText,
            ZoneId zone,
            NullSpellings nulls,
            Optional<Notation> notation) {
        this.plainText = plainText;
        this.nulls = nulls;
        this.sourceType = sourceType;
        Column column = mapping.column();
        Type type = mapping.cellType();
        if (mapping.format().isPresent() && !isMoment(type)) {
            throw DateTimeParser.unusable(column, mapping.format().get(), "is for dates and times, not for " + type);
        }
        trims = plainText || !type.equals(Type.TEXT);
        if (type.equals(Type.TEXT)
                && (isMoment(sourceType) || sourceType.equals(Type.DOUBLE) || sourceType.scale() > 0)) {
            Parser natural = parser(new Column(column.name(), sourceType), CellFormat.NONE, zone);
            parser = text -> Values.format(Objects.requireNonNull(natural.parse(text)));
        } else {

            CellFormat format = isMoment(sourceType) ? mapping.cells().ofStoredMoments() : mapping.cells();
            Parser declared = mapping.isOffset()
                    ? new DateTimeParser(new Column(column.name(), type), format, zone)::offset
                    : parser(column, format, zone);
            boolean rounds = sourceType.equals(Type.DOUBLE)
                    && !type.equals(Type.DOUBLE)
                    && format.counted().isEmpty();
            if (rounds) {
                parser = text -> declared.parse(
                        DoubleDigits.significant(NumberParser.real(text)).toString());
            } else if (notation.isPresent()) {
                parser = text -> declared.parse(notation.get().toStandard(text));
            } else if (type.equals(Type.TIME) && mapping.format().isEmpty()) {
                parser = text -> declared.parse(DateNotation.clock(text));
            } else {
                parser = declared;
            }
        }
    }

    /** The cell as the Java value of the column's type. */
    public @Nullable Object read(@Nullable String cell) throws BadValue {
        if (cell == null || nulls.has(cell, sourceType)) {
            return null;
        }
        String text = trims ? Padding.strip(cell) : cell;
        if (trims && text.isEmpty()) {
            return null;
        }
        Object value = parser.parse(text);
        return plainText && value instanceof String words ? Normalizer.normalize(words, Normalizer.Form.NFC) : value;
    }

    /** The values that need no {@link NotationScan}, as a pattern that both Java and DuckDB's RE2 read. */
    public static String standardPattern(Type type) {
        String date = "[1-9]\\d\\d\\d-\\d\\d-\\d\\d";
        String time = "([01]\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d{1,9})?)?";

        return switch (type.kind()) {
            case INTEGER -> "[+-]?\\d+(\\.0*)?";
            case DECIMAL -> "[+-]?\\d+(\\.\\d{0," + type.scale() + "}0*)?";
            case DOUBLE -> "[+-]?(\\d{1,20}(\\.\\d*)?|\\.\\d+)([eE][+-]?\\d\\d?)?";
            case DATE -> date + "([ T]00:00:00(\\.0+)?)?";
            case TIMESTAMP -> date + "([ T]" + time + ")?";
            case TIME -> time;
            case TEXT, BOOLEAN -> throw new IllegalArgumentException(type + " has no notation");
        };
    }

    private static boolean isMoment(Type type) {
        return type.hasDate() || type.equals(Type.TIME);
    }

    private static Parser parser(Column column, CellFormat format, ZoneId zone) {
        return switch (column.type().kind()) {
            case TEXT -> CellReader::text;
            case INTEGER -> NumberParser::integer;
            case DECIMAL -> text -> NumberParser.exact(text, column.type());
            case DOUBLE -> NumberParser::real;
            case BOOLEAN -> CellReader::truth;
            case DATE, TIME, TIMESTAMP -> new DateTimeParser(column, format, zone)::read;
        };
    }

    private static String text(String text) throws BadValue {
        if (text.indexOf('\0') >= 0) {
            throw new BadValue("holds a NUL character");
        }
        return text;
    }

    private static Boolean truth(String text) throws BadValue {
        String word = text.toLowerCase(Locale.ROOT);
        if (!TRUE.contains(word) && !FALSE.contains(word)) {
            throw new BadValue("is not a boolean (true or false, t or f, yes or no, y or n, 1 or 0)");
        }
        return TRUE.contains(word);
    }
}
