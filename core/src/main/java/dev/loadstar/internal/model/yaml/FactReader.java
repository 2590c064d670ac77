package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.model.Definition;
import dev.loadstar.internal.model.FactModel;
import dev.loadstar.internal.model.RoleModel;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Reads an entry of {@code facts}, or of {@code bridges}. */
final class FactReader {
    private FactReader() {}

    static FactModel read(Item entry) {
        Options fact = entry.options(
                "grain", "from", "join", "key", "at", "latest", "let", "rules", "dimensions", "columns", "checks");
        fact.require("grain", "a sentence that says what one row is, such as 'one row per order line'")
                .ifPresent(Item::written);
        if (fact.get("key").isEmpty()) {
            fact.mistake("latest", "`latest` picks among the rows of one `key`, and this fact has no `key`.");
        }
        List<Definition> columns = TableReader.columns(fact);
        columns.stream()
                .flatMap(column -> column.sortBy().stream())
                .forEach(
                        column -> entry.mistakes()
                                .add(
                                        column,
                                        "`sort_by` is for a dimension's columns. Make these two a dimension, such as a `junk` one."));
        return new FactModel(
                Table.Kind.FACT,
                entry.key(),
                TableReader.input(fact, "the source that its rows come from"),
                fact.words("key"),
                RoleReader.at(fact),
                RoleReader.read(fact),
                columns,
                CheckReader.read(fact));
    }

    static FactModel bridge(Item entry) {
        Options bridge = entry.options("from", "join", "latest", "let", "rules", "dimensions", "weight", "checks");
        List<RoleModel> roles = RoleReader.read(bridge);
        bridge.require("dimensions", "the two dimensions that it links, such as {film: film_id, actor: actor_id}")
                .filter(given -> roles.size() != 2)
                .ifPresent(given -> given.mistake("a bridge links two dimensions. For any other number, make a fact."));
        Function<String, Word> here = text -> new Word(text, entry.key().place(), false);
        Optional<Word> weight = bridge.get("weight").isEmpty()
                ? Optional.of(here.apply("1"))
                : bridge.expression("weight")
                        .map(given -> given.text().strip().equals("equal") ? here.apply("1") : given);
        return new FactModel(
                Table.Kind.BRIDGE,
                entry.key(),
                TableReader.input(bridge, "the source that has a row for each pair"),
                Lists.map(roles, RoleModel::name),
                Optional.of(here.apply("null")),
                roles,
                List.of(
                        new Definition(
                                here.apply(FactModel.WEIGHT), Optional.of(here.apply("cast(null as double)")), true),
                        new Definition(here.apply(FactModel.GIVEN_WEIGHT), weight, weight.isPresent())),
                CheckReader.read(bridge));
    }
}
