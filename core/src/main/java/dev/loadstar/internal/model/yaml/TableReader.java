package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.model.Definition;
import dev.loadstar.internal.model.InputModel;
import dev.loadstar.internal.model.JoinModel;
import dev.loadstar.model.Word;
import java.util.List;
import java.util.Optional;

/** Reads what sources, dimensions and facts have in common. */
final class TableReader {
    private TableReader() {}

    static InputModel input(Options table, String purposeOfFrom) {
        return new InputModel(
                table.require("from", purposeOfFrom).flatMap(Item::word),
                Lists.map(table.named("join"), TableReader::join),
                Lists.map(table.named("let"), TableReader::definition),
                table.expression("latest"),
                Lists.map(table.named("rules"), TableReader::definition));
    }

    private static JoinModel join(Item entry) {
        if (!entry.isMapping()) {
            return new JoinModel(entry.key(), entry.key(), entry.expression(), JoinModel.Unmatched.FAIL);
        }
        Options join = entry.options("from", "by", "missing");
        return new JoinModel(
                entry.key(),
                join.word("from").orElse(entry.key()),
                join.require("by", "the equality that finds the row, such as `items.order_id = orders.id`")
                        .flatMap(Item::expression),
                join.choice("missing", JoinModel.Unmatched.class).orElse(JoinModel.Unmatched.FAIL));
    }

    static List<Definition> columns(Options table) {
        Optional<Item> columns = table.get("columns");
        if (columns.isEmpty()) {
            return List.of();
        }
        if (columns.get().isMapping()) {
            return Lists.map(columns.get().named(), TableReader::column);
        }
        List<Word> names = columns.get().words();
        names.forEach(columns.get()::checkName);
        return Lists.map(names, name -> new Definition(name, Optional.empty(), true));
    }

    private static Definition column(Item entry) {
        Optional<Item> value = Optional.of(entry);
        Optional<Word> former = Optional.empty();
        Optional<Word> sortBy = Optional.empty();
        if (entry.isMapping()) {
            Options options = entry.options("value", "renamed_from", "sort_by");
            sortBy = options.word("sort_by");
            value = options.get("value");
            former = options.word("renamed_from");
        }
        if (value.isEmpty() || value.get().isNull()) {
            return new Definition(entry.key(), Optional.empty(), true, former, sortBy);
        }
        Optional<Word> expression = value.get().expression();
        return new Definition(entry.key(), expression, expression.isPresent(), former, sortBy);
    }

    private static Definition definition(Item entry) {
        Optional<Word> expression = entry.isMapping()
                ? entry.options("value").require("value", "an expression").flatMap(Item::expression)
                : entry.expression();
        return new Definition(entry.key(), expression, expression.isPresent());
    }
}
