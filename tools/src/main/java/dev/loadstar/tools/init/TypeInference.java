package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.spi.source.CellFormat;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.tools.init.types.ColumnName;
import dev.loadstar.tools.init.types.DateForm;
import dev.loadstar.tools.init.types.DateGuess;
import dev.loadstar.tools.init.types.Declared;
import dev.loadstar.tools.init.types.EpochGuess;
import dev.loadstar.tools.init.types.NumberGuess;
import dev.loadstar.tools.init.types.TextFormats;
import dev.loadstar.tools.init.words.NameKinds;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Year;
import java.time.ZoneOffset;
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
    private final Set<StagedColumn> warned = new HashSet<>();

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
                    && formats.words.isEmpty()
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
            (formats == null
                            ? Optional.of(storedEpoch(column).orElseGet(() -> Declared.as(typeOfTyped(column))))
                            : typeOfText(column, formats, mark))
                    .ifPresent(declared -> source.columns.put(column.reference(), declared));
        }
        declareNulls();
        texts.forEach(this::explainUnread);
    }

    private void explainUnread(StagedColumn column, TextFormats formats) {
        if (source.columns.containsKey(column.reference())
                || warned.contains(column)
                || NameHints.isIdentifier(column.name())
                || NameHints.isCode(column.name())) {
            return;
        }
        formats.lookalikes
                .likeness()
                .ifPresent(
                        like -> warn(
                                column,
                                "is left as text: its values look like " + like.kind()
                                        + ", such as " + Values.show(like.example())
                                        + ", but init knows no one way to read them all. Declare a type and a `format`, or convert it in a transform."));
    }

    private static ColumnName name(StagedColumn column) {
        return new ColumnName(column.name(), NameHints.isIdentifier(column.name()), NameKinds.isMoney(column.name()));
    }

    private boolean isDatabase() {
        return source.listed.origin() instanceof Origin.Database;
    }

    private TextFormats formats(StagedColumn column) {
        TextFormats formats = new TextFormats(name(column));
        probe.values(table, column, FIRST_LOOK, value -> formats.see((String) value));
        if (formats.isOpen() && column.distinct() > FIRST_LOOK) {
            probe.values(table, column, column.distinct(), value -> formats.see((String) value));
        }
        return formats;
    }

    private static boolean isQuantity(StagedColumn column, TextFormats formats) {
        return formats.isNumber()
                && !NameHints.isCode(column.name())
                && (NameKinds.isMoney(column.name())
                        || !(formats.point.isPossible() ? formats.point : formats.comma).isLikeCodes());
    }

    /** A column that has a type keeps it, unless it is a code, money in a double, or wider than a backend holds. */
    private Type typeOfTyped(StagedColumn column) {
        Type type = column.type();
        if (type.equals(Type.INTEGER) && NameHints.isCode(column.name())) {
            return Type.TEXT;
        }
        boolean money = type.equals(Type.DOUBLE) && NameKinds.isMoney(column.name());
        if (!money && type.precision() <= NumberGuess.EXACT_DIGITS) {
            return type;
        }
        NumberGuess reading = stored(column);
        Optional<Type> fitting = reading.isPossible() ? reading.type(name(column)) : Optional.empty();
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

    private NumberGuess stored(StagedColumn column) {
        NumberGuess reading = new NumberGuess('.');
        probe.values(
                table,
                column,
                column.distinct(),
                value -> reading.see((value instanceof Double real
                                ? BigDecimal.valueOf(real).round(new MathContext(NumberGuess.EXACT_DIGITS))
                                : new BigDecimal(value.toString()))
                        .stripTrailingZeros()
                        .toPlainString()));
        return reading;
    }

    private Optional<Declared> storedEpoch(StagedColumn column) {
        return column.type().isNumber() && EpochGuess.isNamed(name(column))
                ? epoch(column, stored(column))
                : Optional.empty();
    }

    private Optional<Declared> epoch(StagedColumn column, NumberGuess numbers) {
        Optional<Declared> epoch = EpochGuess.of(name(column), numbers);
        epoch.ifPresent(
                declared -> warn(
                        column,
                        "is read with `format: " + declared.options().get("format")
                                + "`, as its name and the range of its numbers suggest. If it is no time, declare it as a number."));
        return epoch;
    }

    private Optional<Declared> typeOfText(StagedColumn column, TextFormats formats, Optional<Character> mark) {
        if (formats.isTruth()) {
            return Optional.of(Declared.as(Type.BOOLEAN));
        }
        boolean dated = !formats.isWordy() && !formats.dates.forms().isEmpty();
        if (!formats.words.isEmpty()) {
            boolean mostly = column.distinct() > 3L * formats.words.size() && !NameHints.isIdentifier(column.name());
            if (mostly && (dated || isQuantity(column, formats))) {
                warn(
                        column,
                        "is left as text: it has " + (dated ? "dates" : "numbers") + ", but also "
                                + YamlWriter.list(formats.words)
                                + ". If that means NULL, list it under `nulls`, and declare a type.");
            }
            return Optional.empty();
        }
        if (dated) {
            return typeOfDates(column, formats.dates);
        }
        if (formats.isTime()) {
            return Optional.of(Declared.as(Type.TIME));
        }
        return isQuantity(column, formats)
                ? epoch(column, formats.point.isPossible() ? formats.point : formats.comma)
                        .or(() -> typeOfNumbers(column, formats, mark))
                : Optional.empty();
    }

    private Optional<Declared> typeOfDates(StagedColumn column, DateGuess dates) {
        List<DateForm> forms = dates.forms();
        if (forms.size() > 1) {
            // A table writes all of its dates in one order.
            List<DateForm> shown = Lists.filter(
                    forms,
                    form -> texts.values().stream()
                            .anyMatch(other -> other.words.isEmpty()
                                    && other.dates.forms().equals(List.of(form))
                                    && other.dates.showsOrder()));
            if (shown.size() != 1) {
                warn(
                        column,
                        "is left as text: its dates are ambiguous, and fit "
                                + String.join(" and ", Lists.map(forms, DateForm::pattern)) + ". Declare it as "
                                + String.join(" or ", Lists.map(forms, form -> DraftSource.yaml(dates.declared(form))))
                                + ".");
                return Optional.empty();
            }
            forms = shown;
            warn(
                    column,
                    "is read as " + forms.get(0).pattern()
                            + ", as the table's other dates are. Its own fit either order.");
        }
        DateForm form = forms.get(0);
        Declared declared = dates.declared(form);
        if (form.hasShortYear()) {
            int year = Year.now(ZoneOffset.UTC).getValue();
            boolean past = NameHints.has(column.name(), "birth|birthday|birthdate|born|dob")
                    && dates.latest().getYear() > year;
            int first = past ? year - 99 : CellFormat.NONE.firstYear();
            declared = past ? declared.with("years_from", Integer.toString(first)) : declared;
            warn(
                    column,
                    "has years of two digits, which are read as " + first + " to " + (first + 99) + " in "
                            + form.pattern() + ". `years_from` gives another century.");
        }
        if (dates.hasOffsets()) {
            source.notes.add(
                    table.label(column) + " has offsets, so its times move to the model's `timezone`, which is UTC"
                            + " unless you give one.");
        }
        return Optional.of(declared);
    }

    private Optional<Declared> typeOfNumbers(StagedColumn column, TextFormats formats, Optional<Character> mark) {
        boolean comma = !formats.point.isPossible();
        if (formats.point.isPossible() && formats.comma.isPossible() && formats.point.isMarked()) {
            if (mark.isPresent()) {
                comma = mark.get() == ',';
                source.options.put("decimal_mark", "\"" + mark.get() + "\"");
            } else if (formats.point.hasDoubtfulCommas() && !formats.point.isFractional()) {
                warn(
                        column,
                        "is left as text: its commas could mark decimals or thousands. Give `decimal_mark`, and a type.");
                return Optional.empty();
            }
        }
        NumberGuess numbers = comma ? formats.comma : formats.point;
        if (numbers.units().size() > 1) {
            warn(
                    column,
                    "is left as text: it has both " + String.join(" and ", numbers.units())
                            + ", which cannot be added up. Split it into a number and its unit in a transform.");
            return Optional.empty();
        }
        if (numbers.isPartlyPercent()) {
            warn(
                    column,
                    "is left as text: only some of its numbers have a %. As a decimal, 12% would be 0.12, and 12 would be 12.");
            return Optional.empty();
        }
        Optional<Type> type = numbers.type(name(column));
        type.ifPresent(any -> numbers.units().forEach(unit -> source.units.put(column.reference(), unit)));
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
        warned.add(column);
        notes.warn(source.notes, table.label(column) + " " + finding);
    }
}
