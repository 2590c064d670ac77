package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.tools.init.DraftSource.Declared;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Declares one source's types, and how it spells NULL and its decimals, from all of its distinct values. */
final class TypeInference {
    private static final int FIRST_LOOK = 100;

    private final DataProbe probe;
    private final StagedTable table;
    private final DraftSource source;
    private final Notes notes;
    private final Map<StagedColumn, TextFormats> texts = new LinkedHashMap<>();

    TypeInference(DataProbe probe, StagedTable table, Notes notes) {
        this.probe = probe;
        this.table = table;
        this.notes = notes;
        source = table.source();
    }

    void declare() {
        table.columns().stream().filter(StagedColumn::isText).forEach(column -> texts.put(column, formats(column)));
        Set<Character> marks = new HashSet<>();
        texts.forEach((column, formats) -> {
            if (isQuantity(column, formats)
                    && (formats.point.isPossible() ? formats.point : formats.comma).isMarked()
                    && formats.point.isPossible() != formats.comma.isPossible()) {
                marks.add(formats.point.isPossible() ? '.' : ',');
            }
        });
        Optional<Character> mark =
                marks.size() == 1 && !isDatabase() ? marks.stream().findFirst() : Optional.empty();
        if (mark.equals(Optional.of(','))) {
            source.options.put("decimal_mark", "\",\"");
        }
        for (StagedColumn column : table.columns()) {
            TextFormats formats = texts.get(column);
            (formats == null ? Optional.of(Declared.as(typeOfTyped(column))) : typeOfText(column, formats, mark))
                    .ifPresent(declared -> source.columns.put(column.reference(), declared));
        }
        declareNulls();
    }

    private boolean isDatabase() {
        return source.listed.origin() instanceof Origin.Database;
    }

    private TextFormats formats(StagedColumn column) {
        TextFormats formats = new TextFormats(column.name());
        probe.values(table, column, FIRST_LOOK, value -> formats.see((String) value));
        if (formats.isOpen() && column.distinct() > FIRST_LOOK) {
            probe.values(table, column, column.distinct(), value -> formats.see((String) value));
        }
        return formats;
    }

    private static boolean isQuantity(StagedColumn column, TextFormats formats) {
        return formats.isNumber() && !NameHints.isCode(column.name());
    }

    /** A column that has a type keeps it, unless it is a code, money in a double, or wider than a backend holds. */
    private Type typeOfTyped(StagedColumn column) {
        Type type = column.type();
        if (type.equals(Type.INTEGER) && NameHints.isCode(column.name())) {
            return Type.TEXT;
        }
        boolean money = type.equals(Type.DOUBLE) && NameHints.isMoney(column.name());
        if (!money && type.precision() <= NumberGuess.EXACT_DIGITS) {
            return type;
        }
        NumberGuess reading = new NumberGuess('.');
        probe.values(
                table,
                column,
                column.distinct(),
                value -> reading.see((value instanceof BigDecimal exact
                                ? exact
                                : BigDecimal.valueOf((Double) value).round(new MathContext(NumberGuess.EXACT_DIGITS)))
                        .stripTrailingZeros()
                        .toPlainString()));
        Optional<Type> fitting = reading.isPossible() ? reading.type(column.name()) : Optional.empty();
        if (money) {
            return fitting.filter(found -> found.scale() <= 4 && !found.equals(Type.DOUBLE))
                    .map(found -> Type.decimal(NumberGuess.EXACT_DIGITS, Math.max(2, found.scale())))
                    .orElse(type);
        }
        return fitting.orElseGet(() -> {
            tooLong(column);
            return Type.TEXT;
        });
    }

    private Optional<Declared> typeOfText(StagedColumn column, TextFormats formats, Optional<Character> mark) {
        if (!formats.doubtfulDates().isEmpty()) {
            warn(
                    column,
                    "is left as text: its dates are ambiguous, and fit "
                            + String.join(" and ", formats.doubtfulDates())
                            + (formats.doubtfulDates().get(0).contains("yyyy")
                                    ? ""
                                    : " (yy is read as 1950 to 2049, or from `years_from`)")
                            + ". Declare it as {type: "
                            + (formats.doubtfulDates().get(0).contains(":") ? "timestamp" : "date")
                            + ", format: ...} with the right one.");
            return Optional.empty();
        }
        if (!isQuantity(column, formats)) {
            return formats.reading();
        }
        boolean comma = !formats.point.isPossible();
        if (formats.point.isPossible() && formats.comma.isPossible() && formats.point.isMarked()) {
            if (mark.isPresent()) {
                comma = mark.get() == ',';
                source.options.put("decimal_mark", "\"" + mark.get() + "\"");
            } else if (formats.point.type(column.name()).equals(Optional.of(Type.INTEGER))) {
                warn(
                        column,
                        "is left as text: its commas could mark decimals or thousands. Give `decimal_mark`, and a type.");
                return Optional.empty();
            }
        }
        Optional<Type> type = (comma ? formats.comma : formats.point).type(column.name());
        if (type.isEmpty() && !NameHints.isIdentifier(column.name())) {
            tooLong(column);
        }
        return type.map(Declared::as);
    }

    /** {@code nulls} holds for every column, so a marker that may be a code elsewhere, as NA is for Namibia, is not listed. */
    private void declareNulls() {
        Set<String> markers = new TreeSet<>();
        texts.forEach((column, formats) -> {
            if (source.columns.containsKey(column.reference())) {
                markers.addAll(formats.markers);
            }
        });
        List<StagedColumn> plain =
                Lists.filter(texts.keySet(), column -> !source.columns.containsKey(column.reference()));
        for (String marker : List.copyOf(markers)) {
            plain.stream()
                    .filter(column -> probe.rowsAmong(table, column, List.of(marker)) > 0
                            && probe.isAllOfLength(table, column, marker.length()))
                    .findFirst()
                    .ifPresent(code -> keepAsValue(marker, code, markers));
        }
        if (markers.isEmpty()) {
            return;
        }
        source.options.put("nulls", YamlWriter.list(markers));
        for (StagedColumn column : plain) {
            long rows = probe.rowsAmong(table, column, markers);
            if (rows > 0) {
                warn(column, "is text, but `nulls` " + markers + " empties it too, in " + Counts.of(rows, "row") + ".");
            }
        }
    }

    private void keepAsValue(String marker, StagedColumn code, Set<String> markers) {
        markers.remove(marker);
        texts.forEach((column, formats) -> {
            if (formats.markers.contains(marker) && source.columns.remove(column.reference()) != null) {
                warn(
                        column,
                        "is left as text: " + marker + " seems to mean NULL there, but may be a real code in "
                                + code.staged() + ". Use try_cast on it, or list " + marker + " under `nulls`.");
            }
        });
    }

    private void tooLong(StagedColumn column) {
        warn(column, "is left as text: its numbers have more digits than every backend holds exactly.");
    }

    private void warn(StagedColumn column, String finding) {
        notes.warn(source.notes, table.label(column) + " " + finding);
    }
}
