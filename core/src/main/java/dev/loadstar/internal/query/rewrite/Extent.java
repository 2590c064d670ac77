package dev.loadstar.internal.query.rewrite;

import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.Select;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How large a tree is for the engine that needs the most rewriting, with its shared rows written out at each use. So every
 * backend refuses the same queries, and before any engine does.
 */
public record Extent(long reads, int depth) {
    private static final int MOST_READS = 1000;

    /** One engine nests 63 queries, and names 64. */
    private static final int DEEPEST = 50;

    private static final int MOST_SHARED = 60;

    /** Throws an {@link ExpressionMistake} for a query that is too large. */
    public static void check(Select written) {
        Select select = Rewriter.rewrite(written, Set.of());
        Map<String, Extent> shared = new HashMap<>();
        select.shared().forEach((name, rows) -> shared.put(name, of(rows, shared)));
        of(select.rows(), shared);
        if (select.uses().values().stream().filter(uses -> uses.size() > 1).count() > MOST_SHARED) {
            throw Parts.tooLarge(0, "has more than " + MOST_SHARED + " parts that are each read several times");
        }
    }

    private static Extent of(Rel rel, Map<String, Extent> shared) {
        if (rel instanceof Rel.Shared use) {
            return Maps.get(shared, use.name());
        }
        long reads = rel instanceof Rel.Scan ? 1 : 0;
        int depth = 0;
        List<Rel> inputs = Rels.inputs(rel);
        for (int i = 0; i < inputs.size(); i++) {
            Extent input = of(inputs.get(i), shared);
            reads += Math.max(1, input.reads);
            depth = Math.max(depth, input.depth + (nests(rel, i) ? 1 : 0));
        }
        if (reads > MOST_READS) {
            throw Parts.tooLarge(
                    0, "reads more than " + MOST_READS + " tables once its parts are written out at each use");
        }
        if (depth > DEEPEST) {
            throw Parts.tooLarge(
                    0, "has more than " + DEEPEST + " groups, windows and joined subqueries on top of one another");
        }
        return new Extent(reads, depth);
    }

    private static boolean nests(Rel rel, int input) {
        return rel instanceof Rel.Join
                ? input == 1
                : rel instanceof Rel.Filter filter
                        ? filter.conditions().stream().anyMatch(Expressions::canFailWithin)
                        : !(rel instanceof Rel.Compute);
    }
}
