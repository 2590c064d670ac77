package dev.loadstar.model;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A query in the engine's own SQL: one for all backends, or one for each.
 *
 * @param of the query for a backend, as written; empty after a mistake. Variables are needed only once it is asked for.
 * @param isFor whether a backend has one
 */
public record QueryModel(Function<String, Optional<Word>> of, Predicate<String> isFor) {
    static QueryModel read(Item sql) {
        if (!sql.isMapping()) {
            Optional<Word> common = sql.expression();
            return new QueryModel(backend -> common, backend -> true);
        }
        // An entry for a backend that is not installed is no mistake: the model may be built elsewhere too.
        Map<String, Item> entries = new LinkedHashMap<>();
        sql.entries().forEach(entry -> entries.put(entry.key().text(), entry));
        return new QueryModel(
                backend -> {
                    Item entry = entries.get(backend);
                    if (entry == null) {
                        String given = entries.isEmpty() ? "" : ", only for " + String.join(", ", entries.keySet());
                        sql.mistakes()
                                .add(
                                        sql.key(),
                                        "`sql` has no query for " + backend + given + ". Add `" + backend
                                                + ": select ...`, or choose another --backend.");
                        return Optional.empty();
                    }
                    return entry.expression();
                },
                entries::containsKey);
    }
}
