package dev.loadstar.sources.csv;

import dev.loadstar.internal.base.value.Amount;
import dev.loadstar.sources.table.FastPathDeclined;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.sources.typing.BadValue;
import dev.loadstar.sources.typing.CellReader;
import dev.loadstar.sources.typing.Notation;
import dev.loadstar.sources.typing.NullSpellings;
import dev.loadstar.sources.typing.NumberNotation;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How the fast read takes one column. It accepts only cells whose meaning does not depend on the rest of the file.
 *
 * @param index its place among the staged columns
 * @param readsBytes whether {@link ByteParser} may read it
 * @param pointsAreAmbiguous whether 1.234 could be a thousand times as much
 * @param standard the cells that it accepts, for a type that has several notations
 * @param offsets the column that has the offsets of its timestamps, if one does
 */
record FastColumn(
        String name,
        int index,
        Type type,
        boolean readsBytes,
        boolean pointsAreAmbiguous,
        Optional<Pattern> standard,
        NullSpellings nulls,
        CellReader reader,
        DecimalPoints points,
        Optional<FastColumn> offsets) {
    private static final Pattern POINT_OR_GROUP = Pattern.compile(NumberNotation.POINT_OR_GROUP);

    static FastColumn of(int index, Mapping mapping, ReadOptions options, ZoneId zone, boolean pointsAreAmbiguous) {
        Type type = mapping.cellType();
        NullSpellings nulls = new NullSpellings(options.nulls());
        boolean formatted = mapping.format().isPresent();
        Optional<Notation> marked =
                options.decimalMark().filter(mark -> type.isNumber()).map(NumberNotation::given);
        Optional<String> standard = formatted || marked.isPresent() || !(type.isNumber() || type.hasDate())
                ? Optional.empty()
                : Optional.of(CellReader.standardPattern(type));
        return new FastColumn(
                mapping.column().name(),
                index,
                type,
                mapping.cells().isPlain()
                        && (type.equals(Type.TEXT) ? options.nulls().isEmpty() : !nulls.mayHave(type)),
                type.isNumber() && pointsAreAmbiguous,
                standard.map(Pattern::compile),
                nulls,
                new CellReader(mapping, Type.TEXT, true, zone, nulls, marked),
                new DecimalPoints(),
                Optional.empty());
    }

    FastColumn with(FastColumn ofOffsets) {
        return new FastColumn(
                name,
                index,
                type,
                readsBytes,
                pointsAreAmbiguous,
                standard,
                nulls,
                reader,
                points,
                Optional.of(ofOffsets));
    }

    /** Reads a cell that {@link ByteParser} could not, with the careful read's own {@link CellReader}. */
    @Nullable
    Object read(String cell) {
        if (type.isNumber() && !Amount.of(Padding.strip(cell)).unit().isEmpty() && !nulls.has(cell)) {
            // Only the careful read holds a column to one currency.
            throw new FastPathDeclined();
        }
        if (standard.isPresent() && !nulls.has(cell)) {
            String text = Padding.strip(cell);
            if (!text.isEmpty()
                    && (!standard.get().matcher(text).matches()
                            || (pointsAreAmbiguous
                                    && POINT_OR_GROUP.matcher(text).matches()))) {
                throw new FastPathDeclined();
            }
            if (type.isNumber() && text.contains(".")) {
                points.see(POINT_OR_GROUP.matcher(text).matches());
            }
        }
        try {
            return reader.read(cell);
        } catch (BadValue e) {
            throw new FastPathDeclined();
        }
    }
}
