package dev.loadstar.internal.model.yaml;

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
                table.named("join").stream().map(TableReader::join).toList(),
                table.named("let").stream().map(entry -> definition(entry)).toList(),
                table.get("latest").flatMap(Item::expression),
                table.named("rules").stream().map(entry -> definition(entry)).toList());
    }

    private static JoinModel join(Item entry) {
        if (!entry.isMapping()) {
            return new JoinModel(entry.key(), entry.key(), entry.expression(), JoinModel.Unmatched.FAIL);
        }
        Options join = entry.options("from", "by", "missing");
        return new JoinModel(
                entry.key(),
                join.get("from").flatMap(Item::word).orElse(entry.key()),
                join.require("by", "the equality that finds the row, such as `items.order_id = orders.id`")
                        .flatMap(Item::expression),
                join.get("missing")
                        .flatMap(item -> item.choice(JoinModel.Unmatched.class))
                        .orElse(JoinModel.Unmatched.FAIL));
    }

    static List<Definition> columns(Options table) {
        Optional<Item> columns = table.get("columns");
        if (columns.isEmpty()) {
            return List.of();
        }
        if (columns.get().isMapping()) {
            return columns.get().named().stream().map(TableReader::column).toList();
        }
        List<Word> names = columns.get().words();
        names.forEach(columns.get()::checkName);
        return names.stream()
                .map(name -> new Definition(name, Optional.empty(), true))
                .toList();
    }

    private static Definition column(Item entry) {
        Optional<Options> options =
                entry.isMapping() ? Optional.of(entry.options("value", "renamed_from")) : Optional.empty();
        Optional<Item> value = options.isPresent() ? options.get().get("value") : Optional.of(entry);
        Optional<Word> former =
                options.flatMap(given -> given.get("renamed_from")).flatMap(Item::word);
        if (value.isEmpty() || value.get().isNull()) {
            return new Definition(entry.key(), Optional.empty(), true, former);
        }
        Optional<Word> expression = value.get().expression();
        return new Definition(entry.key(), expression, expression.isPresent(), former);
    }

    private static Definition definition(Item entry) {
        Optional<Word> expression = entry.isMapping()
                ? entry.options("value").require("value", "an expression").flatMap(Item::expression)
                : entry.expression();
        return new Definition(entry.key(), expression, expression.isPresent());
    }
}
