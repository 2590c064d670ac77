package dev.loadstar.model;

import java.util.IdentityHashMap;
import java.util.Optional;

/** A model's text before its variables are filled in, for pages that must not give their values away. */
public final class Wording {
    private final Word root;
    private final IdentityHashMap<Word, Options> entries = new IdentityHashMap<>();
    private final IdentityHashMap<Word, Word> unfilled = new IdentityHashMap<>();
    private boolean expressionsHoldVariables;

    Wording(Word root) {
        this.root = root;
    }

    void add(Word name, Options options) {
        entries.put(name, options);
    }

    void add(Word filled, Word written, boolean expression) {
        unfilled.put(filled, written);
        expressionsHoldVariables |= expression;
    }

    /** One of the model's words. */
    public String of(Word word) {
        return unfilled.getOrDefault(word, word).text().strip();
    }

    /** A single value, such as {@code grain}, of the entry that has this name. */
    public Optional<String> option(Word name, String key) {
        return Optional.ofNullable(entries.get(name))
                .flatMap(options -> options.get(key))
                .flatMap(item -> item.node() instanceof Node.Scalar scalar
                        ? Optional.of(scalar.text().strip())
                        : Optional.empty());
    }

    /** A single value at the top of the model. */
    public Optional<String> option(String key) {
        return option(root, key);
    }

    public Optional<String> description(Word name) {
        return option(name, "description");
    }

    /** Whether an error about an expression or a query could quote a variable's value. */
    public boolean expressionsHoldVariables() {
        return expressionsHoldVariables;
    }
}
