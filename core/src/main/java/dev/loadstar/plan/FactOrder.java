package dev.loadstar.plan;

import dev.loadstar.model.Missing;
import dev.loadstar.star.Fact;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Facts load after those that infer members for them, unless they wait for each other; otherwise as in the model. */
final class FactOrder {
    private FactOrder() {}

    static List<Fact> of(List<Fact> facts) {
        List<Fact> waiting = new ArrayList<>(facts);
        List<Fact> ordered = new ArrayList<>();
        while (!waiting.isEmpty()) {
            Fact next = waiting.stream()
                    .filter(fact -> waiting.stream().noneMatch(other -> waitsFor(fact, other)))
                    .findFirst()
                    .or(() -> waiting.stream()
                            .filter(fact -> !dimensions(fact, true).isEmpty())
                            .findFirst())
                    .orElseThrow();
            waiting.remove(next);
            ordered.add(next);
        }
        return ordered;
    }

    private static boolean waitsFor(Fact fact, Fact other) {
        return !fact.table().name().equals(other.table().name())
                && !Collections.disjoint(dimensions(fact, false), dimensions(other, true));
    }

    private static List<String> dimensions(Fact fact, boolean inferred) {
        return fact.lookups().stream()
                .filter(lookup -> (lookup.missing() == Missing.INFER) == inferred)
                .map(lookup -> lookup.dimension().table().name())
                .toList();
    }
}
