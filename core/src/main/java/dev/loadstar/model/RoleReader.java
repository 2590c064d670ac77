package dev.loadstar.model;

import java.util.List;

/** Reads the {@code dimensions} of a fact, or of a dimension that is snowflaked. */
final class RoleReader {
    private RoleReader() {}

    static List<RoleModel> read(Options table) {
        return table.get("dimensions").map(RoleReader::roles).orElse(List.of());
    }

    private static List<RoleModel> roles(Item roles) {
        if (roles.isMapping()) {
            return roles.named().stream().map(RoleReader::role).toList();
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
