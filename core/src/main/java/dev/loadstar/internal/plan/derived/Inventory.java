package dev.loadstar.internal.plan.derived;

import dev.loadstar.internal.graph.FlatView;
import dev.loadstar.internal.state.Derived;
import dev.loadstar.internal.state.State;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * What the flat views and the marts are planned against.
 *
 * @param state all of the warehouse's, whatever is selected
 * @param recorded those that loadstar made, whether or not they are still there
 * @param tampered the marts whose size is not the one that was published
 * @param isMarked whether a view still has {@link FlatView#MARK}; it costs a query, so it is asked only before a change
 * @param scripted the relations that the project's own scripts create
 * @param awaited the names in those scripts that are pending
 */
public record Inventory(
        State state,
        Map<String, Derived> recorded,
        Set<String> tampered,
        Predicate<String> isMarked,
        Set<String> scripted,
        Set<String> awaited) {

    /** The rows of each mart that is there. */
    public Map<String, Long> sizes() {
        return recorded.keySet().stream()
                .flatMap(name -> present(name).stream())
                .collect(Collectors.toMap(Derived::name, Derived::rows));
    }

    /** What was recorded under a name, if something of that name is there. */
    Optional<Derived> present(String name) {
        return Optional.ofNullable(recorded.get(name))
                .filter(derived -> state.relations().contains(name));
    }

    /** The same, unless a user has put a view of their own in its place. */
    Optional<Derived> own(String name) {
        return present(name).filter(derived -> derived.kind() == Derived.Kind.TABLE || isMarked.test(name));
    }
}
