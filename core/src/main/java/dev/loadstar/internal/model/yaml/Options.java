package dev.loadstar.internal.model.yaml;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.model.Wording;
import dev.loadstar.model.Word;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A mapping with a fixed set of keys. */
final class Options implements Wording.Entry {
    private static final String DESCRIPTION = "description";

    private final Item owner;
    private final Map<String, Item> given = new HashMap<>();

    Options(Item owner, List<String> keys) {
        this.owner = owner;
        List<String> valid = Lists.concat(keys, List.of(DESCRIPTION));
        for (Item entry : owner.entries()) {
            String key = entry.key().text();
            if (valid.contains(key)) {
                given.put(key, entry);
            } else {
                owner.mistakes().addUnknown("key", entry.key(), valid);
                // Reading on as if it were spelled right finds the mistakes under it, and avoids a false "needs this
                // key".
                Names.meant(key, valid).ifPresent(meant -> given.putIfAbsent(meant, entry));
            }
        }
        get(DESCRIPTION).ifPresent(Item::written);
        owner.variables().wording().add(owner.key(), this);
    }

    /** As it is written: a variable in it may be a secret, and descriptions are shown on pages. */
    Optional<String> description() {
        return get(DESCRIPTION).flatMap(Item::written).map(word -> word.text().strip());
    }

    @Override
    public Optional<String> written(String key) {
        return get(key).flatMap(item -> item.node() instanceof YamlNode.Scalar scalar
                ? Optional.of(scalar.text().strip())
                : Optional.empty());
    }

    @Override
    public Stream<String> texts() {
        return given.entrySet().stream()
                .filter(entry -> !List.of(DESCRIPTION, "grain").contains(entry.getKey()))
                .flatMap(entry -> texts(entry.getValue().node()));
    }

    private static Stream<String> texts(YamlNode node) {
        if (node instanceof YamlNode.Sequence sequence) {
            return sequence.items().stream().flatMap(Options::texts);
        }
        if (node instanceof YamlNode.Pairs mapping) {
            return mapping.pairs().stream()
                    .filter(pair -> !pair.key().text().equals(DESCRIPTION))
                    .flatMap(pair -> Stream.concat(texts(pair.key()), texts(pair.value())));
        }
        return Stream.of(((YamlNode.Scalar) node).text());
    }

    boolean has(String key) {
        return given.containsKey(key);
    }

    /** The key's value; one that is left empty counts as absent. */
    Optional<Item> get(String key) {
        return Optional.ofNullable(given.get(key)).filter(item -> !item.isNull());
    }

    /** The key's value, empty or not. */
    Optional<Item> entry(String key) {
        return Optional.ofNullable(given.get(key));
    }

    /** The value of a key that must be there; {@code purpose} tells what to write in it. */
    Optional<Item> require(String key, String purpose) {
        if (get(key).isEmpty() && (owner.isMapping() || owner.isNull())) {
            owner.mistakes().add(owner.key(), "'" + owner.key().text() + "' needs `" + key + "`: " + purpose + ".");
        }
        return get(key);
    }

    /** Reports a mistake in a key's value, if it has one. */
    void mistake(String key, String message) {
        get(key).ifPresent(item -> item.mistake(message));
    }

    Optional<Word> word(String key) {
        return get(key).flatMap(Item::word);
    }

    Optional<String> text(String key) {
        return get(key).flatMap(Item::text);
    }

    Optional<Word> expression(String key) {
        return get(key).flatMap(Item::expression);
    }

    <T> Optional<T> parsed(String key, Function<String, Optional<T>> parser, String expected) {
        return get(key).flatMap(item -> item.parsed(parser, expected));
    }

    <E extends Enum<E>> Optional<E> choice(String key, Class<E> type) {
        return get(key).flatMap(item -> item.choice(type));
    }

    /** Whether the key is set to this one of its enum's constants. */
    <E extends Enum<E>> boolean is(String key, E constant) {
        return choice(key, constant.getDeclaringClass()).equals(Optional.of(constant));
    }

    List<Item> items(String key) {
        return get(key).map(Item::items).orElse(List.of());
    }

    List<Item> entries(String key) {
        return get(key).map(Item::entries).orElse(List.of());
    }

    boolean flag(String key) {
        return get(key).map(Item::flag).orElse(false);
    }

    List<Word> words(String key) {
        return get(key).map(Item::words).orElse(List.of());
    }

    List<Item> named(String key) {
        return get(key).map(Item::named).orElse(List.of());
    }

    /** Reports each of these keys that is given, as not going with {@code what}. */
    void refuse(String what, String... keys) {
        refuse(what, List.of(keys));
    }

    void refuse(String what, List<String> keys) {
        for (String key : keys) {
            entry(key)
                    .ifPresent(item -> owner.mistakes()
                            .add(item.key(), "`" + key + "` does not go with " + what + ". Remove one of them."));
        }
    }
}
