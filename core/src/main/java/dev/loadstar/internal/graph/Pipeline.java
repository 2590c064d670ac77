package dev.loadstar.internal.graph;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What decides which of the input's rows a dimension or a fact keeps: the joins, one row for each key, then the rules.
 *
 * @param key empty where every row counts
 */
public record Pipeline(
        Input input, List<Join> joins, List<Formula> key, Optional<Formula> latest, List<Formula> rules) {
    /** The sources that it reads. */
    public List<Staging> sources() {
        return Stream.concat(
                        input instanceof Staging source ? Stream.of(source) : Stream.empty(),
                        joins.stream().map(Join::source))
                .toList();
    }
}
