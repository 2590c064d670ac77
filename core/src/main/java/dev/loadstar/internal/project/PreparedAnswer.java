package dev.loadstar.internal.project;

import dev.loadstar.answer.Answer;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Deadline;
import dev.loadstar.internal.engine.ReadOnlyQuery;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.metric.CompiledQuestion;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.write.SqlWriter;
import dev.loadstar.metric.Heading;
import dev.loadstar.query.RowSink;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.type.Column;
import java.sql.ResultSet;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** A statement for the session of an {@link OpenWarehouse}. */
final class PreparedAnswer extends Answer {
    private static final int ROWS_PER_FETCH = 1000;
    private static final int MOST_IN_ONE_FETCH = 100_000;

    private final Session session;

    /** Empty for a query in the engine's own SQL. */
    private final Optional<List<Column>> columns;

    /** A statement to try first, which gives the same rows sooner or fails on a value before it has given any. */
    private final Optional<String> quicker;

    private PreparedAnswer(
            Session session,
            String sql,
            Optional<String> quicker,
            Optional<List<Heading>> headings,
            Optional<List<Column>> columns,
            List<String> warnings) {
        super(sql, headings, warnings);
        this.session = session;
        this.quicker = quicker;
        this.columns = columns;
    }

    /** Of a query whose columns only the engine knows. */
    static Answer of(Session session, String sql) {
        return new PreparedAnswer(session, sql, Optional.empty(), Optional.empty(), Optional.empty(), List.of());
    }

    static Answer of(Session session, CompiledQuestion question) {
        List<Column> columns = Lists.map(question.headings(), heading -> new Column(heading.name(), heading.type()));
        return new PreparedAnswer(
                session,
                question.sql(session.backend().dialect()).toString(),
                Optional.empty(),
                Optional.of(question.headings()),
                Optional.of(columns),
                question.warnings());
    }

    /** Of a select that is in a full order, and so has computed every row before it gives one. */
    static Answer of(Session session, Select select, List<Column> columns, List<String> warnings) {
        Dialect dialect = session.backend().dialect();
        String sql = SqlWriter.write(select, dialect).toString();
        Optional<String> quicker = dialect.forSmallNumbers()
                .map(small -> SqlWriter.write(select, small).toString())
                .filter(other -> !other.equals(sql));
        return new PreparedAnswer(session, sql, quicker, Optional.empty(), Optional.of(columns), warnings);
    }

    @Override
    public boolean stream(RowSink sink, long mostRows, Optional<Duration> timeout) {
        AtomicBoolean begun = new AtomicBoolean();
        try {
            return stream(quicker.orElse(sql()), sink, mostRows, timeout, begun);
        } catch (LoadstarException e) {
            if (quicker.isEmpty()
                    || begun.get()
                    || !(e.getCause() instanceof StatementFailure cause)
                    || cause.kind() != SqlFailure.VALUE) {
                throw e;
            }
            return stream(sql(), sink, mostRows, timeout, begun);
        }
    }

    private boolean stream(String sql, RowSink sink, long mostRows, Optional<Duration> timeout, AtomicBoolean begun) {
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
                    try (ResultSet rows = statement.executeQuery(sql)) {
                        begun.set(true);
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
