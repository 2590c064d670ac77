package dev.loadstar.internal.base;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** What {@link List} lacks. */
public final class Lists {
    private Lists() {}

    public static <T, R> List<R> map(Collection<T> items, Function<T, R> mapping) {
        return items.stream().map(mapping).toList();
    }

    public static <T> List<T> filter(Collection<T> items, Predicate<T> test) {
        return items.stream().filter(test).toList();
    }

    public static <T, R> List<R> flatMap(Collection<T> items, Function<T, List<? extends R>> mapping) {
        return items.stream().<R>flatMap(item -> mapping.apply(item).stream()).toList();
    }

    /** What a function gives for each index from 0 to one less than the size. */
    public static <R> List<R> generate(int size, IntFunction<R> item) {
        return IntStream.range(0, size).mapToObj(item).toList();
    }

    /** The result is a new list, which may be changed. */
    @SafeVarargs
    public static <T> List<T> concat(List<? extends T>... lists) {
        List<T> all = new ArrayList<>();
        for (List<? extends T> list : lists) {
            all.addAll(list);
        }
        return all;
    }

    /** Some items and all that they lead to, the nearest first. What is met again is not added. */
    public static <T> List<T> reach(List<T> starts, Function<T, List<T>> next) {
        List<T> reached = new ArrayList<>(starts);
        Set<T> seen = new HashSet<>(reached);
        for (int i = 0; i < reached.size(); i++) {
            next.apply(reached.get(i)).stream().filter(seen::add).forEachOrdered(reached::add);
        }
        return reached;
    }
}
