package dev.loadstar.model;

import java.util.List;

/** Reads an entry of {@code facts}. */
final class FactReader {
    private FactReader() {}

    static FactModel read(Item entry) {
        Options fact =
                entry.options("grain", "from", "key", "latest", "let", "rules", "dimensions", "columns", "checks");
        fact.require("grain", "a sentence that says what one row is, such as 'one row per order line'")
                .ifPresent(Item::written);
        if (fact.get("key").isEmpty()) {
            fact.get("latest")
                    .ifPresent(latest ->
                            latest.mistake("`latest` picks among the rows of one `key`, and this fact has no `key`."));
        }
        return new FactModel(
                entry.key(),
                TableReader.input(fact, "the source that its rows come from"),
                fact.words("key"),
                fact.get("dimensions").map(FactReader::roles).orElse(List.of()),
                TableReader.columns(fact),
                TableReader.checks(fact));
    }

    private static List<RoleModel> roles(Item roles) {
        if (roles.isMapping()) {
            return roles.named().stream().map(FactReader::role).toList();
        }
        return roles.words().stream()
                .map(name -> new RoleModel(name, name, List.of(), Missing.FAIL, true))
                .toList();
    }

    private static RoleModel role(Item entry) {
        if (!entry.isMapping()) {
            return role(entry.key(), entry.key(), entry.items(), Missing.FAIL);
        }
        Options role = entry.options("dimension", "by", "missing");
        return role(
                entry.key(),
                role.get("dimension").flatMap(Item::word).orElse(entry.key()),
                role.get("by").map(Item::items).orElse(List.of()),
                role.get("missing").flatMap(item -> item.choice(Missing.class)).orElse(Missing.FAIL));
    }

    private static RoleModel role(Word name, Word dimension, List<Item> by, Missing missing) {
        List<Word> expressions =
                by.stream().flatMap(item -> item.expression().stream()).toList();
        return new RoleModel(name, dimension, expressions, missing, expressions.size() == by.size());
    }
}
