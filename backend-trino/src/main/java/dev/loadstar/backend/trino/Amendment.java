package dev.loadstar.backend.trino;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.shadow.Change;
import dev.loadstar.shadow.Move;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The moves that change some rows of a live table, and leave the files of the others as they are. */
record Amendment(Connection connection, Change.Amended change) {
    /**
     * The delete, then the insert, each due while the table has the counts that it has before. If it has those of the delete
     * again after both, then all added rows meet its condition, and both can be repeated.
     */
    List<Move> moves() throws SQLException {
        String counts = "count(*), count_if(" + change.isRemoved() + ")";
        List<Long> now = Lists.map(
                Statements.rows(connection, "select " + counts + " from " + table())
                        .get(0),
                Long::valueOf);
        List<Move> moves = new ArrayList<>();
        if (now.get(1) > 0) {
            moves.add(Move.once(
                    "delete from " + table() + " where " + change.isRemoved(),
                    "select 1 from " + table() + " having (" + counts + ") = (" + now.get(0) + ", " + now.get(1)
                            + ")"));
        }
        change.added()
                .ifPresent(shadow -> moves.add(Move.once(
                        "insert into " + table() + " select * from " + Sql.quote(shadow),
                        "select 1 from " + table() + " having count(*) = " + (now.get(0) - now.get(1)))));
        return moves;
    }

    /** For a dimension: changes and adds members in one commit. */
    List<Move> merging(String key) throws SQLException {
        if (change.added().isEmpty()) {
            return List.of();
        }
        List<String> columns =
                List.copyOf(Statements.columns(connection, table()).keySet());
        Sql merge = Sql.of("""
        merge into {table} d using {shadow} m on d.{key} = m.{key}
        when matched then update set {assignments}
        when not matched then insert ({columns}) values ({values})""")
                .with("table", Sql.name(change.name()))
                .with("shadow", Sql.name(change.added().get()))
                .with("key", Sql.name(key))
                .with(
                        "assignments",
                        Lists.map(columns, column -> Sql.of("{} = {}", Sql.name(column), Sql.column("m", column))))
                .with("columns", Sql.names(columns))
                .with("values", Lists.map(columns, column -> Sql.column("m", column)));
        return List.of(Move.repeatable(merge.toString()));
    }

    /** After that: deletes the members that go. */
    Move removingOthers(String key) {
        return Move.repeatable("delete from " + table() + " where " + change.isRemoved()
                + change.added()
                        .map(shadow -> " and " + Sql.quote(key) + " not in (select " + Sql.quote(key) + " from "
                                + Sql.quote(shadow) + ")")
                        .orElse(""));
    }

    private String table() {
        return Sql.quote(change.name());
    }
}
