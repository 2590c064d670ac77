package dev.loadstar.internal.model.yaml;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A mapping with an entry for each backend. One that is not installed is no mistake: the model may be built elsewhere too. */
public final class ByBackend {
    private final Item mapping;
    private final String noun;
    private final String example;
    private final Map<String, Item> entries = new LinkedHashMap<>();

    /** Takes what an entry is called, and what one looks like. */
    public ByBackend(Item mapping, String noun, String example) {
        this.mapping = mapping;
        this.noun = noun;
        this.example = example;
        mapping.entries().forEach(entry -> entries.put(entry.key().text(), entry));
    }

    public boolean has(String backend) {
        return entries.containsKey(backend);
    }

    /** Empty after a mistake. */
    public Optional<Item> require(String backend) {
        if (!has(backend)) {
            String given = entries.isEmpty() ? "" : ", only for " + String.join(", ", entries.keySet());
            mapping.mistakes()
                    .add(
                            mapping.key(),
                            "`" + mapping.key().text() + "` has no " + noun + " for " + backend + given + ". Add `"
                                    + backend + ": " + example + "`, or choose another --backend.");
        }
        return Optional.ofNullable(entries.get(backend));
    }
}
