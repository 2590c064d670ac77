package dev.loadstar.answer;

import dev.loadstar.metric.Heading;
import dev.loadstar.query.QueryResult;
import dev.loadstar.query.RowSink;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A query that is ready to run, for as long as its {@link Answers} is open. */
public abstract class Answer {
    private final String sql;
    private final Optional<List<Heading>> headings;
    private final List<String> warnings;

    protected Answer(String sql, Optional<List<Heading>> headings, List<String> warnings) {
        this.sql = sql;
        this.headings = headings;
        this.warnings = warnings;
    }

    /** The statement, in the backend's own SQL. */
    public String sql() {
        return sql;
    }

    /** Empty for a query that is written in SQL, whose columns are known only when it runs. */
    public Optional<List<Heading>> headings() {
        return headings;
    }

    /** What the question says but hardly means, to be shown with the rows. */
    public List<String> warnings() {
        return warnings;
    }

    /**
     * Streams its first rows, and tells whether there were more.
     *
     * @param timeout how long it may take before it is cancelled and fails
     */
    public abstract boolean stream(RowSink sink, long mostRows, Optional<Duration> timeout);

    /** Streams all of its rows. */
    public void stream(RowSink sink) {
        stream(sink, Long.MAX_VALUE, Optional.empty());
    }

    /** All of its rows, held in memory. */
    public QueryResult fetch() {
        QueryResult result = QueryResult.empty();
        stream(result.filler());
        return result;
    }
}
