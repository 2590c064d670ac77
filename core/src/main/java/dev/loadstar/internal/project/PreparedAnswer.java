package dev.loadstar.internal.project;

import dev.loadstar.answer.Answer;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.engine.Deadline;
import dev.loadstar.internal.engine.ReadOnlyQuery;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.metric.Heading;
import dev.loadstar.query.RowSink;
import dev.loadstar.type.Column;
import java.sql.ResultSet;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A statement for the session of an {@link OpenWarehouse}. */
final class PreparedAnswer extends Answer {
    private static final int ROWS_PER_FETCH = 1000;
    private static final int MOST_IN_ONE_FETCH = 100_000;

    private final Session session;

    /** Empty for a query in the engine's own SQL. */
    private final Optional<List<Column>> columns;

    PreparedAnswer(
            Session session,
            String sql,
            Optional<List<Heading>> headings,
            Optional<List<Column>> columns,
            List<String> warnings) {
        super(sql, headings, warnings);
        this.session = session;
        this.columns = columns;
    }

    @Override
    public boolean stream(RowSink sink, long mostRows, Optional<Duration> timeout) {
        Optional<Savepoint> before =
                session.call(connection -> connection.getMetaData().supportsSavepoints()
                        ? Optional.of(connection.setSavepoint())
                        : Optional.empty());
        Deadline deadline = new Deadline();
        try {
            return session.call(connection -> {
                try (Statement statement = Cancellation.statement(connection)) {
                    statement.setEscapeProcessing(false);
                    // One driver cannot cancel a fetch after the first, so that one has to bring all that is wanted.
                    statement.setFetchSize(
                            timeout.isPresent() ? (int) Math.min(mostRows, MOST_IN_ONE_FETCH) + 1 : ROWS_PER_FETCH);
                    // One driver takes setQueryTimeout for the wait for a lock only.
                    timeout.ifPresent(time -> deadline.cancelAfter(time, statement));
                    try (ResultSet rows = statement.executeQuery(sql())) {
                        return ReadOnlyQuery.stream(session.backend(), rows, columns, sink, mostRows);
                    } finally {
                        deadline.end();
                    }
                }
            });
        } catch (StatementFailure e) {
            recover(before, e);
            if (deadline.hasPassed()) {
                throw Fault.ENVIRONMENT.failure(
                        "The query took longer than " + timeout.orElseThrow().toSeconds()
                                + " s, and was stopped. Narrow it with a filter.",
                        e);
            }
            throw e.fault()
                    .failure("The query failed on " + session.warehouse().description() + ". " + e.getMessage(), e);
        }
    }

    /**
     * Some engines take no other query in a transaction that has failed. Going back to a savepoint keeps the state that
     * the transaction sees; the engine that has none lets nobody write while it is read.
     */
    private void recover(Optional<Savepoint> before, StatementFailure failure) {
        try {
            before.ifPresentOrElse(point -> session.run(connection -> connection.rollback(point)), session::rollback);
        } catch (StatementFailure lostConnection) {
            failure.addSuppressed(lostConnection);
        }
    }
}
