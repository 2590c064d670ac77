package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import java.util.List;

/** Rows on their way to their lookups: those of an input, or a grouped fact's groups. */
public interface Candidates {
    /** What follows FROM, for the {@link #filters} and the table's formulas. */
    Sql from();

    /** What a row must pass to be looked up at all. */
    RowFilters filters();

    /** Writes to the rejects those that meet a condition once some tables are joined to them. */
    List<Step> reject(String reason, Sql detail, Sql joins, Sql condition);
}
