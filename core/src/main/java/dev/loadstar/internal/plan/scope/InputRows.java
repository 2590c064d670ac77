package dev.loadstar.internal.plan.scope;

import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.sql.Sql;
import java.util.List;
import java.util.Optional;

/**
 * The rows that enter a table's pipeline.
 *
 * @param part empty if they are the whole input
 * @param everyVersion whether a watermarked source gives all of its reads, and not each key's last
 * @param size the rows that the input holds, in every version
 * @param alsoRead columns that are read besides those of the table's formulas
 */
public record InputRows(Optional<Part> part, boolean everyVersion, long size, List<Reference> alsoRead) {
    /** In a part that has bystanders: 1 for each of them, and 0 for the other rows. */
    public static final String BYSTANDER = "_bystander";

    /**
     * The rows that a change reaches.
     *
     * @param rows a table, or a query in brackets, with the input's columns
     * @param partners the same for each join, with all partners of those rows
     * @param old how many of them were read before
     * @param replaces whether some were read before, or take the place of rows that were
     * @param hasBystanders whether some are there only to compete with the others for their keys
     */
    public record Part(Sql rows, List<Sql> partners, long old, boolean replaces, boolean hasBystanders) {}

    public static InputRows whole(boolean everyVersion, long size) {
        return new InputRows(Optional.empty(), everyVersion, size, List.of());
    }

    public InputRows only(Part some) {
        return new InputRows(Optional.of(some), everyVersion, size, alsoRead);
    }

    public InputRows with(List<Reference> columns) {
        return new InputRows(part, everyVersion, size, columns);
    }
}
