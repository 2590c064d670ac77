package dev.loadstar.internal.engine;

import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Sizes;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Type;
import java.util.List;

/** Tells whether a table still has the rows that loadstar left in it. */
public record RowCount(Session session, String table) {
    /** Unless {@code thorough}, a large table that the engine would have to read for a count is only asked for any row. */
    public boolean agreesWith(long rows, boolean thorough) {
        if (thorough
                || Sizes.isQuickToCount(rows)
                || !session.backend().dialect().findsRowsByIndex()) {
            return session.number(Clauses.countRows(table)) == rows;
        }
        // A dimension that was emptied may have kept its unknown member.
        return session.query(Sql.of("select 1 from {} limit 2", Sql.table(table)), List.of(Type.INTEGER))
                        .size()
                == Math.min(rows, 2);
    }
}
