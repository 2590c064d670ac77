package dev.loadstar.internal.state;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.type.Type;
import java.util.Map;

/** The values of a parked key in the rejects: JSON that names the role and the key, and ends in the number of rows. */
public final class ParkedEntry {
    public static final String REASON = "parked";

    /** What comes between the key and the number. Text in JSON cannot hold it. */
    public static final String BEFORE_COUNT = "},\"rows\":";

    private ParkedEntry() {}

    /** All that comes before the number, in an entry of a relation. */
    public static Expression key(String relation) {
        return part(relation, "split_part(entry, mark, 1) || mark");
    }

    public static Expression rows(String relation) {
        return part(relation, "try_cast(replace(split_part(entry, mark, 2), '}', '') as integer)");
    }

    private static Expression part(String relation, String formula) {
        return Snippet.compile(
                formula,
                Map.of(
                        "entry", new Expression.Reference(relation, "values", Type.TEXT),
                        "mark", new Expression.Literal(BEFORE_COUNT, Type.TEXT)));
    }
}
