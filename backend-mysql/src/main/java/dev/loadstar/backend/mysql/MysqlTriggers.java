package dev.loadstar.backend.mysql;

import dev.loadstar.backend.mysql.MysqlCatalog.Trigger;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlText;
import dev.loadstar.shadow.Change;
import dev.loadstar.shadow.Changes;
import dev.loadstar.shadow.Move;
import dev.loadstar.shadow.ShadowEngine;
import dev.loadstar.spi.support.Obstacle;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.sql.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/** A trigger follows its table through a rename, so it is made again on the table that takes the name. */
final class MysqlTriggers {
    private final Connection connection;
    private final List<Trigger> triggers;
    private final Changes changes;

    MysqlTriggers(MysqlCatalog catalog, Changes changes) throws SQLException {
        connection = catalog.connection();
        triggers = catalog.triggers();
        this.changes = changes;
    }

    boolean areOn(String table) {
        return triggers.stream().anyMatch(trigger -> trigger.table().equals(table));
    }

    /** The moves that follow the rename. Each trigger is first tried on the shadow, under another name. */
    List<Move> afterRename() throws SQLException {
        List<Move> moves = new ArrayList<>();
        for (Change.Whole table : changes.of(Change.Whole.class)) {
            for (Trigger trigger : triggers) {
                if (trigger.table().equals(table.name()) && !(table instanceof Change.Remade)) {
                    String restore = setMode(Statements.text(connection, "select @@sql_mode"));
                    rehearse(trigger, table.shadow(), restore);
                    moves.add(new Move(
                            List.of(
                                    "drop trigger if exists " + Sql.quote(trigger.name()),
                                    setMode(trigger.sqlMode()),
                                    create(trigger, trigger.name(), table.name()),
                                    restore),
                            Optional.empty()));
                }
            }
        }
        return moves;
    }

    private void rehearse(Trigger trigger, String shadow, String restore) throws SQLException {
        String name = ShadowEngine.PREFIX + UUID.randomUUID();
        try {
            Statements.execute(
                    connection,
                    setMode(trigger.sqlMode()),
                    create(trigger, name, shadow),
                    "drop trigger " + quote(name));
        } catch (SQLException e) {
            String object = "trigger " + trigger.name();
            if (MysqlErrors.isDenied(e)) {
                throw lacksRights(object, trigger.table());
            }
            throw new Obstacle(object, Obstacle.reason(e), trigger.table());
        } finally {
            Cancellation.regardless(() -> Statements.execute(connection, restore));
        }
    }

    private static LoadstarException lacksRights(String trigger, String table) {
        return Fault.MODEL.failure(
                Obstacle.cannotKeep(trigger, table) + " It has to be made again, which the server does not let this "
                        + "user do.\n" + MysqlErrors.RIGHTS_FOR_TRIGGERS
                        + "\nThe star is as it was. Have an administrator see to that, and build again.");
    }

    private String create(Trigger trigger, String name, String table) {
        SqlText body = MysqlDialect.LEXER.read(trigger.body());
        Map<String, String> renames = changes.renamesOf(trigger.table());
        String renamed = body.renaming(renames, place -> Trigger.isColumn(body, place), MysqlTriggers::quote);
        // The catalog gives user@host, and role@ for a role.
        int at = trigger.definer().lastIndexOf('@');
        String host = trigger.definer().substring(at + 1);
        String definer = quote(trigger.definer().substring(0, at)) + (host.isEmpty() ? "" : "@" + quote(host));
        return "create definer = " + definer + " trigger " + quote(name) + " " + trigger.occasion() + " on "
                + quote(table) + " for each row " + renamed;
    }

    /** As every SQL mode reads it. */
    private static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    private static String setMode(String mode) {
        return "set sql_mode = " + Sql.quoteText(mode);
    }

    /** Changes only the members that differ, so that a trigger sees what it would on any other engine. */
    static List<String> merge(Table dimension, String shadow) {
        Function<String, List<Sql>> pairs = template -> Lists.map(
                dimension.columnNames(), column -> Sql.of(template, Sql.column("d", column), Sql.column("s", column)));
        return Stream.of(
                        Sql.of("delete from {live} where {key} not in (select {key} from {next})"),
                        Sql.of(
                                        "update {live} d join {next} s on s.{key} = d.{key} set {assignments} where not ({same})")
                                .with("assignments", pairs.apply("{} = {}"))
                                .with("same", Sql.balanced("and", pairs.apply("{} <=> {}"))),
                        Sql.of("insert into {live} select * from {next} where {key} not in (select {key} from {live})"))
                .map(statement -> statement
                        .with("live", dimension)
                        .with("next", Sql.name(shadow))
                        .with("key", Sql.name(dimension.primaryKey().get(0)))
                        .toString())
                .toList();
    }
}
