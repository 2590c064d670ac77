package dev.loadstar.shadow;

import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes a switch's moves. They are written down first, so that the next build can finish what a crash interrupts. */
final class Switchover {
    private final Connection connection;
    private final ShadowEngine engine;
    private final SwitchJournal journal;
    private boolean unfinished;

    Switchover(Connection connection, ShadowEngine engine, SwitchJournal journal) {
        this.connection = connection;
        this.engine = engine;
        this.journal = journal;
    }

    /** Whether a journal may be left, which needs its shadows. */
    boolean isUnfinished() {
        return unfinished;
    }

    void run(List<Move> moves, boolean ofStar) throws SQLException {
        engine.requireLock();
        if (moves.size() == 1) {
            make(moves.get(0));
            return;
        }
        int made = 0;
        boolean written = false;
        try {
            unfinished = true;
            journal.write(moves, ofStar);
            written = true;
            for (; made < moves.size(); made++) {
                make(moves.get(made));
            }
        } catch (SQLException e) {
            if ((!written || made == 0) && abandon(written ? Optional.of(moves.get(0)) : Optional.empty(), e)) {
                throw e;
            }
            throw explained(e, "The switch to the new tables was interrupted. The next build finishes it.");
        }
        close();
    }

    /** Removes the journal, if it is sure that no move was made. */
    private boolean abandon(Optional<Move> tried, SQLException failure) {
        try {
            engine.stopMoves();
            if (tried.isEmpty() || (tried.get().pending().isPresent() && isDue(tried.get()))) {
                close();
            }
        } catch (SQLException e) {
            failure.addSuppressed(e);
        }
        return !unfinished;
    }

    /** Finishes the switch whose journal is there. */
    void finish(Set<String> relations) throws SQLException {
        engine.stopMoves();
        List<Move> moves = journal.read(relations);
        try {
            for (Move move : moves) {
                if (isDue(move)) {
                    make(move);
                }
            }
        } catch (SQLException e) {
            throw explained(
                    e,
                    "An earlier build was interrupted while it switched to its new tables, and the switch cannot be finished. Remove that cause, and build again.");
        }
        close();
    }

    private static SQLException explained(SQLException failure, String advice) {
        return new SQLException(
                failure.getMessage() + "\n" + advice, failure.getSQLState(), failure.getErrorCode(), failure);
    }

    private void close() throws SQLException {
        engine.requireLock();
        journal.remove();
        unfinished = false;
    }

    private boolean isDue(Move move) throws SQLException {
        return move.pending().isEmpty()
                || !Statements.texts(connection, move.pending().get()).isEmpty();
    }

    private void make(Move move) throws SQLException {
        engine.requireLock();
        String[] statements = move.statements().stream().map(engine::marked).toArray(String[]::new);
        if (statements.length == 1) {
            Statements.execute(connection, statements);
            return;
        }
        connection.setAutoCommit(false);
        try {
            Statements.execute(connection, statements);
            connection.commit();
        } catch (SQLException e) {
            try {
                connection.rollback();
                connection.setAutoCommit(true);
            } catch (SQLException broken) {
                e.addSuppressed(broken);
            }
            throw e;
        }
        connection.setAutoCommit(true);
    }
}
