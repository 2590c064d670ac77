package dev.loadstar.internal.model;

import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An entry of {@code dimensions}.
 *
 * @param parent the role by which a member points at another of the same dimension
 * @param day the column that makes it a calendar, where its key is not the date
 */
public record DimensionModel(
        Word name,
        Members members,
        List<Word> key,
        List<Definition> columns,
        Optional<RoleModel> parent,
        Optional<Word> day,
        List<CheckModel> checks) {
    /** Where the members come from. */
    public sealed interface Members {}

    /** Members made from a source's rows: one for each key, or in a junk dimension for each combination of values. */
    public record Sourced(
            InputModel input,
            List<RoleModel> roles,
            boolean junk,
            List<Word> history,
            boolean marksDeletes,
            boolean refusesDisagreement)
            implements Members {}

    /** Members written in the model, with a type for each column; no types after a mistake. */
    public record Listed(
            List<Type> types, List<List<@Nullable Object>> rows, List<RoleModel> roles, boolean refusesDisagreement)
            implements Members {}

    /** A member for each day; a side without a bound grows with the facts. */
    public record Days(
            Optional<LocalDate> from,
            Optional<LocalDate> to,
            Optional<Integer> fiscalYearStarts,
            DayOfWeek weekStarts,
            Optional<Retail> retail,
            Optional<Word> holidays)
            implements Members {}

    /**
     * A year of whole weeks.
     *
     * @param weeks of each of a quarter's three periods
     * @param month the one near whose first day the year starts
     */
    public record Retail(List<Integer> weeks, int month) {}

    /** A member for each hour, or each minute, of a day. */
    public enum Ticks implements Members {
        HOUR,
        MINUTE
    }
}
