package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.model.CheckModel;
import dev.loadstar.internal.model.Definition;
import dev.loadstar.internal.model.DimensionModel;
import dev.loadstar.internal.model.DimensionModel.Days;
import dev.loadstar.internal.model.DimensionModel.Members;
import dev.loadstar.internal.model.DimensionModel.Sourced;
import dev.loadstar.internal.model.DimensionModel.Ticks;
import dev.loadstar.internal.model.RoleModel;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads an entry of {@code dimensions}. */
final class DimensionReader {
    private static final List<String> OF_ROWS = List.of(
            "from",
            "rows",
            "join",
            "junk",
            "key",
            "columns",
            "dimensions",
            "latest",
            "duplicates",
            "let",
            "rules",
            "history",
            "deletes");

    private enum Duplicates {
        WARN,
        FAIL
    }

    private enum Deletes {
        KEEP,
        MARK
    }

    private DimensionReader() {}

    static DimensionModel read(Item entry) {
        Options dimension = entry.options(Stream.concat(OF_ROWS.stream(), Stream.of("calendar", "clock", "checks"))
                .toArray(String[]::new));
        List<CheckModel> checks = CheckReader.read(dimension);
        Optional<Members> generated = generated(dimension);
        if (generated.isPresent()) {
            return new DimensionModel(entry.key(), generated.get(), List.of(), List.of(), checks);
        }
        boolean junk = dimension.flag("junk");
        if (junk) {
            dimension.refuse("`junk`", "key", "rows", "dimensions", "latest", "duplicates", "history", "deletes");
        } else {
            dimension
                    .require("key", "the columns that tell one member from another")
                    .filter(key -> key.items().isEmpty())
                    .ifPresent(key -> key.mistake("`key` needs at least one column."));
        }
        List<Definition> columns = TableReader.columns(dimension);
        dimension
                .require("columns", "the columns of a member, its key among them")
                .filter(given -> junk && columns.isEmpty())
                .ifPresent(given -> given.mistake("`columns` needs at least one column."));
        List<Word> key = junk ? columns.stream().map(Definition::name).toList() : dimension.words("key");
        return new DimensionModel(entry.key(), members(dimension, columns, junk), key, columns, checks);
    }

    private static Optional<Members> generated(Options dimension) {
        Optional<Item> calendar = dimension.entry("calendar");
        if (calendar.isPresent()) {
            dimension.refuse(
                    "`calendar`",
                    Stream.concat(OF_ROWS.stream(), Stream.of("clock")).toArray(String[]::new));
            return Optional.of(days(calendar.get()));
        }
        return dimension.entry("clock").map(clock -> {
            dimension.refuse("`clock`", OF_ROWS.toArray(String[]::new));
            return clock.choice(Ticks.class).orElse(Ticks.HOUR);
        });
    }

    private static Members members(Options dimension, List<Definition> columns, boolean junk) {
        boolean refuses = dimension
                .get("duplicates")
                .flatMap(item -> item.choice(Duplicates.class))
                .equals(Optional.of(Duplicates.FAIL));
        List<RoleModel> roles = RoleReader.read(dimension);
        Optional<Item> rows = dimension.entry("rows");
        if (rows.isEmpty()) {
            return new Sourced(
                    TableReader.input(
                            dimension, "the source of its members (or give `rows`, a `calendar` or a `clock`)"),
                    roles,
                    junk,
                    dimension.words("history"),
                    dimension
                            .get("deletes")
                            .flatMap(item -> item.choice(Deletes.class))
                            .equals(Optional.of(Deletes.MARK)),
                    refuses);
        }
        dimension.refuse("`rows`", "from", "join", "latest", "let", "rules", "history", "deletes");
        columns.forEach(column -> column.value()
                .ifPresent(value -> rows.get()
                        .mistakes()
                        .add(value, "with `rows`, a column takes no expression: its values are in the rows.")));
        return ListedRows.read(rows.get(), columns.size(), roles, refuses);
    }

    private static Days days(Item calendar) {
        Options options = calendar.options("from", "to", "fiscal_year_starts", "holidays");
        Days days = new Days(
                options.get("from").flatMap(DimensionReader::date),
                options.get("to").flatMap(DimensionReader::date),
                options.get("fiscal_year_starts")
                        .flatMap(item -> item.parsed(
                                text -> Optional.of(text)
                                        .filter(month -> month.matches("0?[1-9]|1[0-2]"))
                                        .map(Integer::valueOf),
                                "a month's number, from 1 to 12")),
                options.get("holidays").flatMap(Item::word));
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
