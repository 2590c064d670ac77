package dev.loadstar.internal.base;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** What {@link List} lacks. */
public final class Lists {
    private Lists() {}

    public static <T, R> List<R> map(Collection<T> items, Function<T, R> mapping) {
        return items.stream().map(mapping).toList();
    }

    public static <T> List<T> filter(Collection<T> items, Predicate<T> test) {
        return items.stream().filter(test).toList();
    }

    @SafeVarargs
    public static <T> List<T> concat(List<? extends T>... lists) {
        List<T> all = new ArrayList<>();
        for (List<? extends T> list : lists) {
            all.addAll(list);
        }
        return all;
    }
}
