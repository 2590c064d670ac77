package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.query.Parts;
import java.util.Collection;

/** The tables that a query may name. */
public interface Tables {
    /**
     * One use of a table, with columns of its own. A timestamp's offsets, if the table has them, are among the columns of its rows.
     *
     * @param others the names that the query gives, which a message may suggest too
     * @throws ExpressionMistake if there is no such table
     */
    NamedRows open(Name table, Collection<String> others, Parts parts);
}
