package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.Lists;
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

    /** A dimension's role of itself. */
    static RoleModel parent(Item entry, Word dimension) {
        if (!entry.isMapping()) {
            return role(entry.key(), dimension, entry.items(), Optional.empty(), Missing.FAIL);
        }
        Options parent = entry.options("by", "missing");
        parent.require("by", "the key of a member's parent");
        Missing missing = parent.choice("missing", Missing.class).orElse(Missing.FAIL);
        if (missing != Missing.FAIL && missing != Missing.UNKNOWN) {
            parent.mistake(
                    "missing", "a parent that is missing can be `fail`, or `unknown`, which makes the member a root.");
        }
        return role(entry.key(), dimension, parent.items("by"), Optional.empty(), missing);
    }

    private static List<RoleModel> roles(Item roles) {
        if (roles.isMapping()) {
            return Lists.map(roles.named(), RoleReader::role);
        }
        return Lists.map(
                roles.words(), name -> new RoleModel(name, name, List.of(), Optional.empty(), Missing.FAIL, true));
    }

    private static RoleModel role(Item entry) {
        if (!entry.isMapping()) {
            return role(entry.key(), entry.key(), entry.items(), Optional.empty(), Missing.FAIL);
        }
        Options role = entry.options("dimension", "by", "at", "missing");
        return role(
                entry.key(),
                role.word("dimension").orElse(entry.key()),
                role.items("by"),
                at(role),
                role.choice("missing", Missing.class).orElse(Missing.FAIL));
    }

    private static RoleModel role(Word name, Word dimension, List<Item> by, Optional<Word> at, Missing missing) {
        List<Word> expressions =
                by.stream().flatMap(item -> item.expression().stream()).toList();
        return new RoleModel(name, dimension, expressions, at, missing, expressions.size() == by.size());
    }
}
