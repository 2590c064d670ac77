package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.model.CheckModel;
import dev.loadstar.internal.model.Definition;
import dev.loadstar.internal.model.DimensionModel;
import dev.loadstar.internal.model.DimensionModel.Days;
import dev.loadstar.internal.model.DimensionModel.Members;
import dev.loadstar.internal.model.DimensionModel.Sourced;
import dev.loadstar.internal.model.DimensionModel.Ticks;
import dev.loadstar.internal.model.InputModel;
import dev.loadstar.internal.model.RoleModel;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

/** Reads an entry of {@code dimensions}. */
final class DimensionReader {
    /** The keys of a dimension that is not generated. */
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
        Options dimension = entry.options(Lists.concat(OF_ROWS, List.of("calendar", "clock", "checks")));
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
        List<Word> key = junk ? Lists.map(columns, Definition::name) : dimension.words("key");
        return new DimensionModel(entry.key(), members(dimension, columns, junk), key, columns, checks);
    }

    private static Optional<Members> generated(Options dimension) {
        Optional<Item> calendar = dimension.entry("calendar");
        if (calendar.isPresent()) {
            dimension.refuse("`calendar`", Lists.concat(OF_ROWS, List.of("clock")));
            return Optional.of(days(calendar.get()));
        }
        return dimension.entry("clock").map(clock -> {
            dimension.refuse("`clock`", OF_ROWS);
            return clock.choice(Ticks.class).orElse(Ticks.HOUR);
        });
    }

    private static Members members(Options dimension, List<Definition> columns, boolean junk) {
        boolean refuses = dimension.is("duplicates", Duplicates.FAIL);
        List<RoleModel> roles = RoleReader.read(dimension);
        Optional<Item> rows = dimension.entry("rows");
        if (rows.isEmpty()) {
            InputModel input = TableReader.input(
                    dimension, "the source of its members (or give `rows`, a `calendar` or a `clock`)");
            return new Sourced(
                    input, roles, junk, dimension.words("history"), dimension.is("deletes", Deletes.MARK), refuses);
        }
        dimension.refuse("`rows`", "from", "join", "latest", "let", "rules", "history", "deletes");
        String noExpression = "with `rows`, a column takes no expression: its values are in the rows.";
        columns.forEach(column ->
                column.value().ifPresent(value -> rows.get().mistakes().add(value, noExpression)));
        return ListedRows.read(rows.get(), columns.size(), roles, refuses);
    }

    private static Days days(Item calendar) {
        Options options = calendar.options("from", "to", "fiscal_year_starts", "holidays");
        Optional<LocalDate> from = date(options, "from");
        Optional<LocalDate> to = date(options, "to");
        Optional<Integer> month = options.parsed(
                        "fiscal_year_starts", Item.matching("0?[1-9]|1[0-2]"), "a month's number, from 1 to 12")
                .map(Integer::valueOf);
        Days days = new Days(from, to, month, options.word("holidays"));
        if (from.isPresent() && to.isPresent() && to.get().isBefore(from.get())) {
            calendar.mistake("the calendar ends before it starts: `to` is earlier than `from`.");
        }
        return days;
    }

    private static Optional<LocalDate> date(Options options, String key) {
        return options.parsed(key, text -> StrictText.parse(text, Type.DATE), "a date such as 2024-01-31")
                .map(LocalDate.class::cast);
    }
}
