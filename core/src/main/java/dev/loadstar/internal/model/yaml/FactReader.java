package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.model.FactModel;

/** Reads an entry of {@code facts}. */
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
        return new FactModel(
                entry.key(),
                TableReader.input(fact, "the source that its rows come from"),
                fact.words("key"),
                RoleReader.at(fact),
                RoleReader.read(fact),
                TableReader.columns(fact),
                CheckReader.read(fact));
    }
}
