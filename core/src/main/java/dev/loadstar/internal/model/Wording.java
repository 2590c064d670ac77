package dev.loadstar.internal.model;

import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.model.yaml.Options;
import dev.loadstar.internal.model.yaml.YamlNode;
import dev.loadstar.model.Word;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A model's text before its variables are filled in, for pages that must not give their values away. */
public final class Wording {
    private final Word root;
    private final IdentityHashMap<Word, Options> entries = new IdentityHashMap<>();
    private final IdentityHashMap<Word, Word> unfilled = new IdentityHashMap<>();
    private boolean expressionsHoldVariables;

    public Wording(Word root) {
        this.root = root;
    }

    public void add(Word name, Options options) {
        entries.put(name, options);
    }

    public void add(Word filled, Word written, boolean expression) {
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
                .flatMap(item -> item.node() instanceof YamlNode.Scalar scalar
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

    /** The values in the entry that has this name, without its descriptions. */
    public String entry(Word name) {
        return Stream.ofNullable(entries.get(name)).flatMap(Options::texts).collect(Collectors.joining("\n"));
    }

    /** Tells whether the entry that has this name may refer to something: it has its words in a row, spelled in any way. */
    public Predicate<String> mentions(Word name) {
        List<String> texts = Stream.ofNullable(entries.get(name))
                .flatMap(Options::texts)
                .collect(Collectors.toCollection(ArrayList::new));
        unfilled.forEach((filled, written) -> {
            if (texts.contains(written.text())) {
                texts.add(filled.text());
            }
        });
        List<String> words = texts.stream()
                .flatMap(text -> Stream.of(text.split("[^\\p{L}\\p{M}\\p{N}_]+")))
                .map(Names::loose)
                .toList();
        return other -> {
            String wanted = Names.loose(other);
            return IntStream.range(0, words.size())
                    .anyMatch(start -> spells(words.subList(start, words.size()), wanted));
        };
    }

    private static boolean spells(List<String> words, String wanted) {
        int length = 0;
        for (String word : words) {
            if (length == wanted.length() || !wanted.startsWith(word, length)) {
                break;
            }
            length += word.length();
        }
        return length == wanted.length();
    }

    /** Whether an error about an expression or a query could quote a variable's value. */
    public boolean expressionsHoldVariables() {
        return expressionsHoldVariables;
    }
}
