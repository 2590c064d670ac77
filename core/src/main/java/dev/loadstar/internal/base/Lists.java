package dev.loadstar.internal.base;

import java.util.ArrayList;
import java.util.List;

/** What {@link List} lacks. */
public final class Lists {
    private Lists() {}

    @SafeVarargs
    public static <T> List<T> concat(List<? extends T>... lists) {
        List<T> all = new ArrayList<>();
        for (List<? extends T> list : lists) {
            all.addAll(list);
        }
        return all;
    }
}
