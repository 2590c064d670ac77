package dev.loadstar.internal.graph;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.model.CheckModel;
import dev.loadstar.model.Place;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;

/** One of a table's {@code checks}. In its expressions the table is called {@link Input#RELATION}. */
public record Check(String name, Place place, Form form, boolean warns) {
    /** What a check asks for. */
    public sealed interface Form {}

    /** A condition on the table's rows, or on aggregates over them. */
    public record Condition(Formula formula) implements Form {}

    /** A limit on the share of the rows read that are filtered or rejected. */
    public record MaxDropped(BigDecimal percent) implements Form {}

    /** A limit on the share of the rows that are on the unknown member, for each of the roles by itself. */
    public record MaxUnknown(BigDecimal percent, List<String> roles) implements Form {}

    /** A row for each day of a calendar role, from its first to its last. */
    public record NoGaps(String role, boolean isOfOwnCalendar) implements Form {}

    /**
     * A limit on the age of the newest value.
     *
     * @param value a date, a timestamp, or the key of a calendar role
     */
    public record Fresh(String subject, Expression value, Duration within) implements Form {}

    /** A query of the user's that must be empty. */
    public record Query(CheckModel.Query text) implements Form {}

    /** How a message about it begins. */
    public String subject(String table) {
        return table + ": the check '" + name + "'";
    }

    /** Whether the same rows can pass it in one build and fail it in the next. */
    public boolean expires() {
        return form instanceof Fresh || form instanceof Query;
    }
}
