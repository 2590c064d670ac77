package dev.loadstar.internal.plan.scope;

import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.sql.Sql;
import java.util.List;
import java.util.Optional;

/**
 * The rows that enter a table's pipeline.
 *
 * @param part the query that gives them, if they are not the whole input
 * @param everyVersion whether a watermarked source gives all of its reads, and not each key's last
 * @param size the rows that the input holds, in every version
 * @param alsoRead columns that are read besides those of the table's formulas
 * @param replaces whether rows that earlier loads read may come again, in a part of a table without a key
 */
public record InputRows(
        Optional<Sql> part, boolean everyVersion, long size, List<Reference> alsoRead, boolean replaces) {
    public static InputRows of(LoadScope scope, boolean everyVersion, long size) {
        return new InputRows(
                scope instanceof LoadScope.Part part ? Optional.of(part.input()) : Optional.empty(),
                everyVersion,
                size,
                List.of(),
                !(scope instanceof LoadScope.Part some) || some.stale().isPresent());
    }

    public InputRows with(List<Reference> columns) {
        return new InputRows(part, everyVersion, size, columns, replaces);
    }
}
