package dev.loadstar.internal.query;

import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.type.Type;
import java.util.LinkedHashMap;
import java.util.Map;

/** Makes the columns and the shared rows of one tree, each with a name that no other has. */
public final class Parts {
    /** Rewriting can double a tree at each level, and this stops it in time. */
    private static final int MOST = 200_000;

    private final String prefix;
    private final Map<String, Rel> shared = new LinkedHashMap<>();
    private int made;

    /** Those who add to one tree each have a prefix of their own. */
    public Parts(String prefix) {
        this.prefix = prefix;
    }

    /** A name for the columns of one table or node. */
    public String relation() {
        if (++made > MOST) {
            throw tooLarge(0, "is too large once its subqueries are written out");
        }
        return "_" + prefix + made;
    }

    /** The hint shows in the SQL. */
    public Reference column(String hint, Type type) {
        return new Reference(relation(), hint, type);
    }

    public Reference like(Reference column) {
        return column(column.column(), column.type());
    }

    /** Defines rows that use no outer row, and gives a use of them that has their own columns. */
    public Rel.Shared share(Rel rows) {
        String name = relation();
        shared.put(name, rows);
        return new Rel.Shared(name, Maps.of(Rels.columns(rows), column -> column));
    }

    /** The same if they use no outer row; otherwise each use has to work them out for itself. */
    public Rel shareIfClosed(Rel rows) {
        return Rels.outer(rows).isEmpty() ? share(rows) : rows;
    }

    /** The shared rows, in a map that may be changed. */
    public Map<String, Rel> shared() {
        return shared;
    }

    public static ExpressionMistake tooLarge(int offset, String how) {
        return new ExpressionMistake(offset, "This query " + how + ". Move a part of it into a transform of its own.");
    }
}
