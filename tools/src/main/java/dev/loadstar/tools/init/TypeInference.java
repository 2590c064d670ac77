package dev.loadstar.tools.init;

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

    private final DataProbe evidence;
    private final StagedTable table;
    private final DraftSource feed;
    private final Notes notes;
    private final Map<StagedColumn, TextFormats> texts = new LinkedHashMap<>();

    TypeInference(DataProbe evidence, StagedTable table, Notes notes) {
        this.evidence = evidence;
        this.table = table;
        this.notes = notes;
        feed = table.feed();
    }

    void declare() {
        table.columns().stream().filter(StagedColumn::isText).forEach(column -> texts.put(column, spelling(column)));
        Set<Character> marks = new HashSet<>();
        texts.forEach((column, spelling) -> {
            if (isQuantity(column, spelling)
                    && (spelling.point.isPossible() ? spelling.point : spelling.comma).isMarked()
                    && spelling.point.isPossible() != spelling.comma.isPossible()) {
                marks.add(spelling.point.isPossible() ? '.' : ',');
            }
        });
        Optional<Character> mark =
                marks.size() == 1 && !isDatabase() ? marks.stream().findFirst() : Optional.empty();
        if (mark.equals(Optional.of(','))) {
            feed.options.put("decimal_mark", "\",\"");
        }
        for (StagedColumn column : table.columns()) {
            TextFormats spelling = texts.get(column);
            (spelling == null ? Optional.of(Declared.as(stored(column))) : written(column, spelling, mark))
                    .ifPresent(declared -> feed.columns.put(column.reference(), declared));
        }
        declareNulls();
    }

    private boolean isDatabase() {
        return feed.listed.origin() instanceof Origin.Database;
    }

    private TextFormats spelling(StagedColumn column) {
        TextFormats spelling = new TextFormats(column.name());
        evidence.values(table, column, FIRST_LOOK, value -> spelling.see((String) value));
        if (spelling.isOpen() && column.distinct() > FIRST_LOOK) {
            evidence.values(table, column, column.distinct(), value -> spelling.see((String) value));
        }
        return spelling;
    }

    private static boolean isQuantity(StagedColumn column, TextFormats spelling) {
        return spelling.isNumber() && !NameHints.isCode(column.name());
    }

    /** A column that has a type keeps it, unless it is a code, money in a double, or wider than a backend holds. */
    private Type stored(StagedColumn column) {
        Type type = column.type();
        if (type.equals(Type.INTEGER) && NameHints.isCode(column.name())) {
            return Type.TEXT;
        }
        boolean money = type.equals(Type.DOUBLE) && NameHints.isMoney(column.name());
        if (!money && type.precision() <= NumberGuess.EXACT_DIGITS) {
            return type;
        }
        NumberGuess reading = new NumberGuess('.');
        evidence.values(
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

    private Optional<Declared> written(StagedColumn column, TextFormats spelling, Optional<Character> mark) {
        if (!spelling.doubtfulDates().isEmpty()) {
            warn(
                    column,
                    "is left as text: its dates are ambiguous, and fit "
                            + String.join(" and ", spelling.doubtfulDates())
                            + (spelling.doubtfulDates().get(0).contains("yyyy")
                                    ? ""
                                    : " (yy is read as 1950 to 2049, or from `years_from`)")
                            + ". Declare it as {type: "
                            + (spelling.doubtfulDates().get(0).contains(":") ? "timestamp" : "date")
                            + ", format: ...} with the right one.");
            return Optional.empty();
        }
        if (!isQuantity(column, spelling)) {
            return spelling.reading();
        }
        boolean comma = !spelling.point.isPossible();
        if (spelling.point.isPossible() && spelling.comma.isPossible() && spelling.point.isMarked()) {
            if (mark.isPresent()) {
                comma = mark.get() == ',';
                feed.options.put("decimal_mark", "\"" + mark.get() + "\"");
            } else if (spelling.point.type(column.name()).equals(Optional.of(Type.INTEGER))) {
                warn(
                        column,
                        "is left as text: its commas could mark decimals or thousands. Give `decimal_mark`, and a type.");
                return Optional.empty();
            }
        }
        Optional<Type> type = (comma ? spelling.comma : spelling.point).type(column.name());
        if (type.isEmpty() && !NameHints.isIdentifier(column.name())) {
            tooLong(column);
        }
        return type.map(Declared::as);
    }

    /** {@code nulls} holds for every column, so a marker that may be a code elsewhere, as NA is for Namibia, is not listed. */
    private void declareNulls() {
        Set<String> markers = new TreeSet<>();
        texts.forEach((column, spelling) -> {
            if (feed.columns.containsKey(column.reference())) {
                markers.addAll(spelling.markers);
            }
        });
        List<StagedColumn> plain = texts.keySet().stream()
                .filter(column -> !feed.columns.containsKey(column.reference()))
                .toList();
        for (String marker : List.copyOf(markers)) {
            plain.stream()
                    .filter(column -> evidence.rowsAmong(table, column, List.of(marker)) > 0
                            && evidence.isAllOfLength(table, column, marker.length()))
                    .findFirst()
                    .ifPresent(code -> spare(marker, code, markers));
        }
        if (markers.isEmpty()) {
            return;
        }
        feed.options.put("nulls", YamlWriter.list(markers));
        for (StagedColumn column : plain) {
            long rows = evidence.rowsAmong(table, column, markers);
            if (rows > 0) {
                warn(column, "is text, but `nulls` " + markers + " empties it too, in " + Counts.of(rows, "row") + ".");
            }
        }
    }

    private void spare(String marker, StagedColumn code, Set<String> markers) {
        markers.remove(marker);
        texts.forEach((column, spelling) -> {
            if (spelling.markers.contains(marker) && feed.columns.remove(column.reference()) != null) {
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
        notes.warn(feed.notes, table.label(column) + " " + finding);
    }
}
