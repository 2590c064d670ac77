package dev.loadstar.tools.chart;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the query behind an answer tells a chart, beyond the rows. */
sealed interface QueryHints permits QuestionHints, SelectHints, SqlHints {
    /** Where a metric that has no value is drawn as zero. */
    enum Zero {
        NEVER,
        /** For a group that had no rows. */
        WITHOUT_ROWS,
        /** Also for NULL, which is what a sum gives in a group that only other metrics have rows for. */
        ALSO_FOR_NULL
    }

    /** A grouping's name in the star, if the query may spell it otherwise. */
    Optional<String> name(int column);

    boolean isOfCalendar(int column);

    Zero zero(int column);

    /** Whether it asks which periods are the highest or the lowest, and not how a value went. */
    boolean ranks(Timeline timeline, List<ShownColumn> columns, List<List<@Nullable Object>> rows);

    /** Which periods are complete, given the number of rows that were fetched, and whether there were more. */
    Timeline.Completeness whole(Timeline timeline, int rows, boolean truncated);

    /** If rows are sorted by time and then cut off, every period is complete but that of the last row. */
    static Timeline.Completeness beforeTheCut(Timeline timeline, int rows) {
        return (first, last) -> timeline.periods().subMap(first, true, last, true).values().stream()
                .noneMatch(own -> own.contains(rows - 1));
    }
}
