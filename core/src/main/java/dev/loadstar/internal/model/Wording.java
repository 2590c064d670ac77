package dev.loadstar.internal.model;

import dev.loadstar.internal.base.text.Names;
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
    /** One mapping of the model, such as a source or a column, as it is written. */
    public interface Entry {
        /** The key's value, if that is a single one. */
        Optional<String> written(String key);

        /** The keys and values under its keys, at any depth, except for prose such as descriptions. */
        Stream<String> texts();
    }

    private final Word root;
    private final IdentityHashMap<Word, Entry> entries = new IdentityHashMap<>();
    private final IdentityHashMap<Word, Word> unfilled = new IdentityHashMap<>();
    private boolean expressionsHoldVariables;

    public Wording(Word root) {
        this.root = root;
    }

    public void add(Word name, Entry entry) {
        entries.put(name, entry);
    }

    public void add(Word filled, Word written, boolean expression) {
        unfilled.put(filled, written);
        expressionsHoldVariables |= expression;
    }

    /** The word as it was written. */
    public String of(Word word) {
        return unfilled.getOrDefault(word, word).text().strip();
    }

    /** A single value, such as {@code grain}, of the entry that has this name. */
    public Optional<String> option(Word name, String key) {
        return Optional.ofNullable(entries.get(name)).flatMap(entry -> entry.written(key));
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
        return texts(name).collect(Collectors.joining("\n"));
    }

    private Stream<String> texts(Word name) {
        return Stream.ofNullable(entries.get(name)).flatMap(Entry::texts);
    }

    /** Tests whether an entry may refer to a name: some of its words in a row spell it, ignoring case and punctuation. */
    public Predicate<String> mentions(Word name) {
        List<String> texts = texts(name).collect(Collectors.toCollection(ArrayList::new));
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
