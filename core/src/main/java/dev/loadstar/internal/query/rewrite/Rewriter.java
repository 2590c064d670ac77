package dev.loadstar.internal.query.rewrite;

import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.sql.Construct;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The passes that make a tree ready to be written. After them it has no subquery, and nothing that its engine lacks. */
public final class Rewriter {
    private final Parts parts;

    private Rewriter(String prefix) {
        parts = new Parts(prefix);
    }

    /** The same query without subqueries, and with each condition at its join. It can still be {@linkplain #rewrite rewritten} for any engine. */
    public static Select flatten(Select select) {
        Rewriter rewriter = new Rewriter("f");
        Select flat = rewriter.each(
                Pruning.of(select), new Decorrelation(rewriter.parts, EnumSet.allOf(Construct.class))::of);
        return rewriter.each(Pruning.of(flat), JoinOrder::of);
    }

    public static Select rewrite(Select select, Set<Construct> constructs) {
        Rewriter rewriter = new Rewriter("r");
        Select flat = rewriter.each(Pruning.of(select), new Decorrelation(rewriter.parts, constructs)::of);
        Select windowed = rewriter.each(
                flat,
                rel -> upwards(
                        rel,
                        node -> node instanceof Rel.Window window
                                ? Windows.of(window, rewriter.parts, constructs)
                                : node));
        Select plain = rewriter.each(
                windowed,
                rel -> upwards(
                        rel,
                        node -> node instanceof Rel.Group group ? OrderedAggregates.of(group, rewriter.parts) : node));
        Select joined = rewriter.each(Pruning.of(plain), JoinOrder::of);
        return constructs.contains(Construct.WIDE_SORTS)
                ? joined
                : WideSorts.of(
                        rewriter.each(joined, rel -> upwards(rel, node -> WideSorts.of(node, rewriter.parts))),
                        rewriter.parts);
    }

    private Select each(Select select, UnaryOperator<Rel> pass) {
        parts.shared().clear();
        // A pass may share rows of its own, which then come before those that use them.
        select.shared().forEach((name, rows) -> parts.shared().put(name, pass.apply(rows)));
        Rel rows = pass.apply(select.rows());
        return new Select(new LinkedHashMap<>(parts.shared()), rows, select.columns(), select.order());
    }

    private static Rel upwards(Rel rel, UnaryOperator<Rel> change) {
        return change.apply(Rels.mapInputs(rel, input -> upwards(input, change)));
    }
}
