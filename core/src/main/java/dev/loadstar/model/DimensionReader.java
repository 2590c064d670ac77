package dev.loadstar.model;

import dev.loadstar.model.DimensionModel.Days;
import dev.loadstar.model.DimensionModel.Members;
import dev.loadstar.model.DimensionModel.Sourced;
import dev.loadstar.type.StrictText;
import dev.loadstar.type.Type;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/** Reads an entry of {@code dimensions}. */
final class DimensionReader {
    private enum Duplicates {
        WARN,
        FAIL
    }

    private DimensionReader() {}

    static DimensionModel read(Item entry) {
        Options dimension = entry.options(
                "from", "rows", "calendar", "key", "columns", "latest", "duplicates", "let", "rules", "checks");
        List<CheckModel> checks = TableReader.checks(dimension);
        Optional<Item> calendar = dimension.entry("calendar");
        if (calendar.isPresent()) {
            dimension.refuse("`calendar`", "from", "rows", "key", "columns", "latest", "duplicates", "let", "rules");
            return new DimensionModel(entry.key(), days(calendar.get()), List.of(), List.of(), checks);
        }
        dimension
                .require("key", "the columns that tell one member from another")
                .filter(key -> key.items().isEmpty())
                .ifPresent(key -> key.mistake("`key` needs at least one column."));
        dimension.require("columns", "the columns of a member, its key among them");
        List<Definition> columns = TableReader.columns(dimension);
        return new DimensionModel(entry.key(), members(dimension, columns), dimension.words("key"), columns, checks);
    }

    private static Members members(Options dimension, List<Definition> columns) {
        boolean refuses = dimension
                .get("duplicates")
                .flatMap(item -> item.choice(Duplicates.class))
                .equals(Optional.of(Duplicates.FAIL));
        Optional<Item> rows = dimension.entry("rows");
        if (rows.isEmpty()) {
            return new Sourced(
                    TableReader.input(dimension, "the source of its members (or give `rows` or a `calendar`)"),
                    refuses);
        }
        dimension.refuse("`rows`", "from", "latest", "let", "rules");
        columns.forEach(column -> column.value()
                .ifPresent(value -> rows.get()
                        .mistakes()
                        .add(value, "with `rows`, a column takes no expression: its values are in the rows.")));
        return ListedRows.read(rows.get(), columns.size(), refuses);
    }

    private static Days days(Item calendar) {
        Options bounds = calendar.options("from", "to");
        Days days = new Days(
                bounds.get("from").flatMap(DimensionReader::date),
                bounds.get("to").flatMap(DimensionReader::date));
        if (days.from().isPresent()
                && days.to().isPresent()
                && days.to().get().isBefore(days.from().get())) {
            calendar.mistake("the calendar ends before it starts: `to` is earlier than `from`.");
        }
        return days;
    }

    private static Optional<LocalDate> date(Item item) {
        return item.parsed(
                text -> StrictText.parse(text, Type.DATE).map(LocalDate.class::cast), "a date such as 2024-01-31");
    }
}
