package dev.loadstar.tools.init.dashboard;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A metric or a saved query.
 *
 * @param options in order; each value is a text, a number or a list of texts
 */
public record Entry(String name, Map<String, Object> options) {
    private static final int LONGEST = 55;

    /** Claims the first of the names that is free and short enough, or else the last with a number. */
    static Entry add(List<Entry> entries, String... names) {
        Set<String> taken = entries.stream().map(Entry::name).collect(Collectors.toSet());
        Stream<String> numbered = Stream.iterate(2, n -> n + 1).map(n -> brief(names[names.length - 1]) + "_" + n);
        String name = Stream.concat(
                        Stream.of(names)
                                .sorted(Comparator.comparing(one -> one.length() > LONGEST))
                                .map(Entry::brief),
                        numbered)
                .filter(one -> !taken.contains(one))
                .findFirst()
                .orElseThrow();
        Entry entry = new Entry(name, new LinkedHashMap<>());
        entries.add(entry);
        return entry;
    }

    private static String brief(String name) {
        return name.substring(0, Math.min(name.length(), LONGEST)).replaceFirst("_$", "");
    }

    Entry with(String option, Object value) {
        options.put(option, value);
        return this;
    }
}
