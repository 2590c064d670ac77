package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.internal.model.yaml.YamlNode.Pair;
import dev.loadstar.internal.model.yaml.YamlNode.Pairs;
import dev.loadstar.internal.model.yaml.YamlNode.Scalar;
import dev.loadstar.internal.model.yaml.YamlNode.Sequence;
import dev.loadstar.model.Word;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * A value of the model, read as whatever its key calls for. A wrong form is recorded as a mistake and gives an empty
 * result, so that reading goes on.
 *
 * @param key the key that it stands under; for an item of a list, the list's key
 */
record Item(Word key, YamlNode node, Variables variables, Mistakes mistakes) {
    private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9_]*");

    boolean isNull() {
        return node instanceof Scalar scalar && scalar.isNull();
    }

    boolean isMapping() {
        return node instanceof Pairs;
    }

    boolean isPlain() {
        return node instanceof Scalar scalar && scalar.plain();
    }

    void mistake(String message) {
        mistakes.add(isNull() ? key.place() : node.place(), message);
    }

    /** The scalar as it is written, variables and all. */
    Optional<Word> written() {
        if (node instanceof Scalar scalar && !scalar.isNull()) {
            return Optional.of(word(scalar));
        }
        mistake("`" + key.text() + "` needs "
                + (isNull() ? "a value." : "one value here, not a " + (isMapping() ? "mapping." : "list.")));
        return Optional.empty();
    }

    Optional<Word> word() {
        return written().flatMap(word -> variables.fill(word, false));
    }

    Optional<String> text() {
        return word().map(Word::text);
    }

    Optional<Word> expression() {
        return written().flatMap(word -> variables.fill(word, true));
    }

    /** The scalar as a parser reads it; where that gives nothing, the mistake says what is expected. */
    <T> Optional<T> parsed(Function<String, Optional<T>> parser, String expected) {
        return read(parser, text -> "`" + key.text() + "` must be " + expected + ", not " + Values.show(text) + ".");
    }

    /** The same for a value that the mistake must not quote, as it may hold a secret. */
    <T> Optional<T> parsedOr(Function<String, Optional<T>> parser, String mistake) {
        return read(parser, text -> mistake);
    }

    private <T> Optional<T> read(Function<String, Optional<T>> parser, UnaryOperator<String> mistake) {
        return text().flatMap(text -> {
            Optional<T> value = parser.apply(text);
            if (value.isEmpty()) {
                mistake(mistake.apply(text));
            }
            return value;
        });
    }

    /** A parser that takes the text as it is, if it matches a regular expression. */
    static Function<String, Optional<String>> matching(String regex) {
        return text -> Optional.of(text).filter(any -> text.matches(regex));
    }

    /** A parser of whole numbers within bounds, written with at most so many digits. */
    static Function<String, Optional<Long>> whole(int digits, long least, long most) {
        return text -> matching("\\d{1," + digits + "}")
                .apply(text)
                .map(Long::valueOf)
                .filter(number -> number >= least && number <= most);
    }

    /** The same value, with its mistakes collected elsewhere. */
    Item reportingTo(Mistakes other) {
        return new Item(key, node, variables.reportingTo(other), other);
    }

    boolean flag() {
        return parsed(Item::truth, "true or false").orElse(false);
    }

    static Optional<Boolean> truth(String text) {
        return switch (text) {
            case "true", "True", "TRUE" -> Optional.of(true);
            case "false", "False", "FALSE" -> Optional.of(false);
            default -> Optional.empty();
        };
    }

    /** One of an enum's constants, written in lower case. */
    <E extends Enum<E>> Optional<E> choice(Class<E> type) {
        Map<String, E> choices = new LinkedHashMap<>();
        for (E constant : type.getEnumConstants()) {
            choices.put(constant.name().toLowerCase(Locale.ROOT), constant);
        }
        return word().flatMap(word -> {
            if (!choices.containsKey(word.text())) {
                mistakes.addUnknown("`" + key.text() + "` value", word, choices.keySet());
            }
            return Optional.ofNullable(choices.get(word.text()));
        });
    }

    /** A list's items; one item may stand alone. */
    List<Item> items() {
        if (node instanceof Sequence sequence) {
            return Lists.map(sequence.items(), item -> new Item(key, item, variables, mistakes));
        }
        return isNull() ? List.of() : List.of(this);
    }

    List<Word> words() {
        return items().stream().flatMap(item -> item.word().stream()).toList();
    }

    /** A mapping's entries, or else a list's items. */
    List<Item> children() {
        return isMapping() ? entries() : items();
    }

    /** A mapping's values, each with its key. */
    List<Item> entries() {
        if (!(node instanceof Pairs mapping)) {
            if (!isNull()) {
                mistake("`" + key.text() + "` needs a mapping here: `name: value` lines, or {name: value}.");
            }
            return List.of();
        }
        Map<String, Item> entries = new LinkedHashMap<>();
        for (Pair pair : mapping.pairs()) {
            Item entry = new Item(word(pair.key()), pair.value(), variables, mistakes);
            Item first = entries.putIfAbsent(pair.key().text(), entry);
            if (first != null) {
                mistakes.add(
                        entry.key(),
                        Values.show(pair.key().text()) + " is repeated; it is first given on line "
                                + first.key().place().line() + ". Keep one.");
            }
        }
        return List.copyOf(entries.values());
    }

    /** The entries of a mapping whose keys are names that the model gives. */
    List<Item> named() {
        List<Item> entries = entries();
        entries.forEach(entry -> checkName(entry.key()));
        return entries;
    }

    void checkName(Word name) {
        if (!NAME.matcher(name.text()).matches()) {
            String snake = Names.snakeCase(name.text());
            mistakes.add(
                    name,
                    Values.show(name.text())
                            + " is not a name: use lower-case letters, digits and _, and start with a letter."
                            + (NAME.matcher(snake).matches() ? " Did you mean '" + snake + "'?" : ""));
        }
    }

    /** A mapping that may have the given keys, and a description. */
    Options options(String... keys) {
        return options(List.of(keys));
    }

    Options options(List<String> keys) {
        return new Options(this, keys);
    }

    private static Word word(Scalar scalar) {
        return new Word(scalar.text(), scalar.place(), scalar.verbatim());
    }
}
