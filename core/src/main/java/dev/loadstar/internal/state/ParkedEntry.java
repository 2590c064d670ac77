package dev.loadstar.internal.state;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.type.Type;
import java.util.Map;

/**
 * The {@code values} of a parked key in the rejects: JSON that names the role and the key, and ends in the number of rows.
 * It is cut apart only to tidy that log, and once to upgrade a warehouse that has no {@code loadstar_waiting}.
 */
public final class ParkedEntry {
    public static final String REASON = "parked";

    /** What comes between the key and the number. Text in JSON cannot hold it. */
    public static final String BEFORE_COUNT = "},\"rows\":";

    private ParkedEntry() {}

    /** The entry without its number of rows, which is the same in every run that parks the key. */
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
