package dev.loadstar.answer;

import dev.loadstar.metric.Heading;
import dev.loadstar.query.QueryResult;
import dev.loadstar.query.RowSink;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A query that is ready to run, for as long as its {@link Answers} is open. */
public interface Answer {
    /** The statement, in the backend's own SQL. */
    String sql();

    /** Empty for a query that is written in SQL, whose columns are known only when it runs. */
    Optional<List<Heading>> headings();

    /** What the question says but hardly means, to be shown with the rows. */
    List<String> warnings();

    /**
     * Streams its first rows, and tells whether there were more.
     *
     * @param timeout how long it may take before it is cancelled and fails
     */
    boolean stream(RowSink sink, long mostRows, Optional<Duration> timeout);

    /** Streams all of its rows. */
    default void stream(RowSink sink) {
        stream(sink, Long.MAX_VALUE, Optional.empty());
    }

    /** All of its rows, held in memory. */
    default QueryResult fetch() {
        QueryResult result = QueryResult.empty();
        stream(result.filler());
        return result;
    }
}
