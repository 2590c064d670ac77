package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.Lists;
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
            "deletes",
            "parent",
            "day");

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
            return new DimensionModel(
                    entry.key(),
                    generated.get(),
                    List.of(),
                    generated.get() instanceof Days ? TableReader.columns(dimension) : List.of(),
                    Optional.empty(),
                    Optional.empty(),
                    checks);
        }
        boolean junk = dimension.flag("junk");
        if (junk) {
            dimension.refuse(
                    "`junk`",
                    "key",
                    "rows",
                    "dimensions",
                    "latest",
                    "duplicates",
                    "history",
                    "deletes",
                    "parent",
                    "day");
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
        return new DimensionModel(
                entry.key(),
                members(dimension, columns, junk),
                key,
                columns,
                dimension.get("parent").map(parent -> RoleReader.parent(parent, entry.key())),
                dimension.word("day"),
                checks);
    }

    private static Optional<Members> generated(Options dimension) {
        Optional<Item> calendar = dimension.entry("calendar");
        if (calendar.isPresent()) {
            dimension.refuse(
                    "`calendar`", Lists.concat(Lists.filter(OF_ROWS, key -> !key.equals("columns")), List.of("clock")));
            return Optional.of(CalendarReader.read(calendar.get()));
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
}
