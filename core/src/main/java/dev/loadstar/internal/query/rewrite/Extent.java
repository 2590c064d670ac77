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
public record Extent(long reads, int depth, int joined) {
    /** One engine takes 1,000 items in all the FROM clauses of a query, and some of its expressions need one. */
    private static final int MOST_READS = 900;

    /** One engine nests 63 queries, and names 64. */
    private static final int DEEPEST = 50;

    private static final int MOST_SHARED = 60;

    /** With twice as many, one engine's planner can bring its server down. */
    private static final int MOST_JOINED = 100;

    /** Throws an {@link ExpressionMistake} for a query that is too large. */
    public static void check(Select written) {
        Select select = Rewriter.rewrite(written, Set.of());
        Map<String, Extent> shared = new HashMap<>();
        Map<String, List<Rel.Shared>> uses = select.uses();
        select.shared().forEach((name, rows) -> {
            Extent own = of(rows, shared);
            shared.put(name, Maps.get(uses, name).size() > 1 ? new Extent(own.reads + 1, own.depth, own.joined) : own);
        });
        of(select.rows(), shared);
        if (uses.values().stream().filter(all -> all.size() > 1).count() > MOST_SHARED) {
            throw Parts.tooLarge(0, "has more than " + MOST_SHARED + " parts that are each read several times");
        }
    }

    private static Extent of(Rel rel, Map<String, Extent> shared) {
        if (rel instanceof Rel.Shared use) {
            return Maps.get(shared, use.name());
        }
        List<Rel> inputs = Rels.inputs(rel);
        long reads = inputs.isEmpty() || nests(rel, inputs.size() - 1) ? 1 : 0;
        int depth = 0;
        int joined = 0;
        for (int i = 0; i < inputs.size(); i++) {
            Extent input = of(inputs.get(i), shared);
            reads += input.reads;
            joined += input.joined;
            depth = Math.max(depth, input.depth + (nests(rel, i) ? 1 : 0));
        }
        if (rel instanceof Rel.Window window && window.calls().size() > 1) {
            // Their keys may be computed in a query of their own.
            depth++;
        }
        if (reads > MOST_READS) {
            throw Parts.tooLarge(
                    0,
                    "reads more than " + MOST_READS
                            + " tables and subqueries once its parts are written out at each use");
        }
        if (depth > DEEPEST) {
            throw Parts.tooLarge(
                    0, "has more than " + DEEPEST + " groups, windows and joined subqueries on top of one another");
        }
        if (!(rel instanceof Rel.Join || rel instanceof Rel.Filter || rel instanceof Rel.Compute)) {
            joined = 1;
        } else if (joined > MOST_JOINED) {
            throw Parts.tooLarge(0, "joins more than " + MOST_JOINED + " tables and subqueries to one another");
        }
        return new Extent(reads, depth, joined);
    }

    private static boolean nests(Rel rel, int input) {
        return rel instanceof Rel.Join
                ? input == 1
                : rel instanceof Rel.Filter filter
                        ? filter.conditions().stream().anyMatch(Expressions::canFailWithin)
                        : !(rel instanceof Rel.Compute);
    }
}
