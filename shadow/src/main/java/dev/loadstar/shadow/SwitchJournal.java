package dev.loadstar.shadow;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.type.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * The moves of a switch, as JSON in a table that exists only while they are made.
 *
 * <p>It names a witness: an empty shadow that no move touches. If that is gone, someone has dropped the shadows. Without
 * it, a dropped shadow would look like one that a move has already renamed.
 */
record SwitchJournal(Connection connection, ShadowEngine engine, ShadowStore store) {
    /** Of the text in one statement. */
    private static final int LONGEST_PIECE = 200_000;

    private static final String TABLE = Sql.quote(ShadowEngine.JOURNAL);

    /** The journal appears whole: by one statement, or by a rename. */
    void write(List<Move> moves, boolean ofStar) throws SQLException {
        String witness = store.newName(ofStar ? ShadowEngine.STAR_MARKER : "a_switch");
        execute(engine.withRequiredKey("create table " + Sql.quote(witness) + " (n integer)"));
        String text = Json.write(Json.object(
                "witness",
                witness,
                "moves",
                Lists.map(
                        moves,
                        move -> Json.object(
                                "statements",
                                move.statements(),
                                "pending",
                                move.pending().orElse(null)))));
        String table = text.length() <= LONGEST_PIECE ? TABLE : Sql.quote(store.newName("journal"));
        for (int start = 0; start < text.length(); ) {
            int end = Math.min(text.length(), start + LONGEST_PIECE);
            end -= Character.isHighSurrogate(text.charAt(end - 1)) ? 1 : 0;
            Sql piece = Sql.of(
                    "select {} as place, {} as piece",
                    engine.dialect().render(new Expression.Literal((long) start, Type.INTEGER)),
                    engine.dialect().render(new Expression.Literal(text.substring(start, end), Type.TEXT)));
            execute(
                    start == 0
                            ? engine.withRequiredKey("create table " + table + " as " + piece)
                            : "insert into " + table + " " + piece);
            start = end;
        }
        if (!table.equals(TABLE)) {
            execute("alter table " + table + " rename to " + TABLE);
        }
    }

    List<Move> read(Set<String> relations) throws SQLException {
        String text =
                String.join("", Statements.texts(connection, "select j.piece from " + TABLE + " j order by j.place"));
        if (text.isEmpty()) {
            return List.of();
        }
        Map<String, Object> journal = Json.readObject(text);
        if (!relations.contains(String.valueOf(journal.get("witness")))) {
            throw Fault.MODEL.failure(
                    "An earlier build was interrupted while it switched to its new tables, and those ("
                            + ShadowEngine.PREFIX
                            + "...) have been dropped since, so the warehouse may be part old and part new.\nRestore it from a backup, or build in a new one (--schema).");
        }
        return ((List<?>) Objects.requireNonNull(journal.get("moves")))
                .stream()
                        .map(move -> (Map<?, ?>) move)
                        .map(move -> new Move(
                                Lists.map(
                                        ((List<?>) Objects.requireNonNull(move.get("statements"))), String.class::cast),
                                Optional.ofNullable((String) move.get("pending"))))
                        .toList();
    }

    void remove() throws SQLException {
        execute("drop table if exists " + TABLE);
    }

    private void execute(String statement) throws SQLException {
        Statements.execute(connection, engine.marked(statement));
    }
}
