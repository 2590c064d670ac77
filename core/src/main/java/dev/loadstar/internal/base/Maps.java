package dev.loadstar.internal.base;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;

/** What {@link Map} lacks. Every result keeps its order, and may be changed. */
public final class Maps {
    private Maps() {}

    public static <K, V> Map<K, V> of(Collection<K> keys, Function<K, V> value) {
        Map<K, V> map = new LinkedHashMap<>();
        keys.forEach(key -> map.put(key, value.apply(key)));
        return map;
    }

    /** Each value under the key that a function gives for it. */
    public static <K, V> Map<K, V> by(Collection<? extends V> values, Function<V, K> key) {
        Map<K, V> map = new LinkedHashMap<>();
        values.forEach(value -> map.put(key.apply(value), value));
        return map;
    }

    public static <K, V, R> Map<K, R> mapValues(Map<K, V> map, Function<V, R> mapping) {
        Map<K, R> mapped = new LinkedHashMap<>();
        map.forEach((key, value) -> mapped.put(key, mapping.apply(value)));
        return mapped;
    }

    public static <K, V> Map<K, V> filterKeys(Map<K, V> map, Predicate<K> test) {
        Map<K, V> kept = new LinkedHashMap<>(map);
        kept.keySet().removeIf(test.negate());
        return kept;
    }

    public static <K, V> Map<K, V> concat(Map<K, ? extends V> first, Map<K, ? extends V> second) {
        Map<K, V> both = new LinkedHashMap<>(first);
        both.putAll(second);
        return both;
    }

    /** The value of a key that is known to be there. */
    public static <K, V> V get(Map<K, V> map, K key) {
        return Objects.requireNonNull(map.get(key), key::toString);
    }
}
