package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.model.Missing;
import dev.loadstar.internal.model.RoleModel;
import dev.loadstar.model.Word;
import java.util.List;
import java.util.Optional;

/** Reads the {@code dimensions} of a fact, or of a dimension that is snowflaked. */
final class RoleReader {
    private RoleReader() {}

    static List<RoleModel> read(Options table) {
        return table.get("dimensions").map(RoleReader::roles).orElse(List.of());
    }

    /** YAML's null stands for the expression null here, which means the current version. */
    static Optional<Word> at(Options owner) {
        return owner.entry("at")
                .flatMap(item ->
                        item.isNull() ? Optional.of(new Word("null", item.key().place(), false)) : item.expression());
    }

    private static List<RoleModel> roles(Item roles) {
        if (roles.isMapping()) {
            return roles.named().stream().map(RoleReader::role).toList();
        }
        return roles.words().stream()
                .map(name -> new RoleModel(name, name, List.of(), Optional.empty(), Missing.FAIL, true))
                .toList();
    }

    private static RoleModel role(Item entry) {
        if (!entry.isMapping()) {
            return role(entry.key(), entry.key(), entry.items(), Optional.empty(), Missing.FAIL);
        }
        Options role = entry.options("dimension", "by", "at", "missing");
        return role(
                entry.key(),
                role.get("dimension").flatMap(Item::word).orElse(entry.key()),
                role.get("by").map(Item::items).orElse(List.of()),
                at(role),
                role.get("missing").flatMap(item -> item.choice(Missing.class)).orElse(Missing.FAIL));
    }

    private static RoleModel role(Word name, Word dimension, List<Item> by, Optional<Word> at, Missing missing) {
        List<Word> expressions =
                by.stream().flatMap(item -> item.expression().stream()).toList();
        return new RoleModel(name, dimension, expressions, at, missing, expressions.size() == by.size());
    }
}
