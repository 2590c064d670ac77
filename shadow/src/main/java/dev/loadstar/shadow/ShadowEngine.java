package dev.loadstar.shadow;

import dev.loadstar.spi.backend.Dialect;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What an engine supplies to a transaction that is made of shadow tables. Names are bare, and not quoted. */
public interface ShadowEngine {
    /** Every shadow's name starts so. Whatever has such a name is removed after a switch, and by the next build. */
    String PREFIX = "loadstar_next_";

    String TABLE_PREFIX = PREFIX + "t_";

    String VIEW_PREFIX = PREFIX + "v_";

    /** The table that holds a switch's moves while they are made. A move that empties it ends the switch. */
    String JOURNAL = "loadstar_journal";

    /** While the star itself is switched, an empty shadow has this after {@link #TABLE_PREFIX}, so that readers can tell. */
    String STAR_MARKER = "a_publication";

    /** Fails unless the build lock is sure to be held for a while yet, in an engine where a connection can outlast it. */
    default void requireLock() throws SQLException {}

    /** A statement of a switch or of its journal, in a form by which {@link #stopMoves} finds it. */
    default String marked(String statement) {
        return statement;
    }

    /** Ends such statements, in an engine that goes on with one after its client has gone or failed. */
    default void stopMoves() throws SQLException {}

    /** The statements that make a shadow with a table's definition, and fill it with the rows of a query, if any. */
    List<String> copy(String table, String shadow, Optional<String> rows) throws SQLException;

    /** One of loadstar's own CREATE TABLE statements, with what this server demands of every table. */
    default String withRequiredKey(String statement) {
        return statement;
    }

    /** Whether the switch can delete and add rows in the live table. If not, it gets a whole copy, as {@link Change.Refilled}. */
    boolean canAmend(Change.Amended amendment, Changes among) throws SQLException;

    UserObjectCopier userObjects();

    /** The way to make some changes live. It changes nothing that is live, and is the last chance to refuse. */
    List<Move> moves(Changes changes) throws SQLException;

    /** The name of the warehouse's schema, after its catalog's if it has one. */
    List<String> schema();

    Dialect dialect();
}
