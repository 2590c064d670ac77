package dev.loadstar.backend.mysql;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.shadow.Change;
import dev.loadstar.shadow.Changes;
import dev.loadstar.shadow.Move;
import dev.loadstar.shadow.ShadowEngine;
import dev.loadstar.shadow.UserObjectCopier;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.sql.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Switches in one transaction while no table changes its shape, so that readers wait for nothing. Otherwise one RENAME
 * TABLE brings in every table of the star, and the views and the control rows follow it.
 */
record MysqlShadowEngine(Connection connection, String database, boolean needsKeys) implements ShadowEngine {
    @Override
    public List<String> copy(String table, String shadow, Optional<String> rows) throws SQLException {
        return Stream.concat(
                        Stream.of(emptyCopy(table, shadow)),
                        rows.map(query -> "insert into " + Sql.quote(shadow) + " " + query).stream())
                .toList();
    }

    /** A table may be older than the server's demand for keys. */
    private String emptyCopy(String table, String shadow) throws SQLException {
        if (needsKeys) {
            MysqlDefinition live = new MysqlDefinition(catalog().definition(table));
            if (!live.parts().containsKey(MysqlDefinition.PRIMARY_KEY)) {
                return HiddenKeys.addTo(live.copiedAs(shadow));
            }
        }
        return "create table " + Sql.quote(shadow) + " like " + Sql.quote(table);
    }

    @Override
    public String withRequiredKey(String statement) {
        return needsKeys ? HiddenKeys.addTo(statement) : statement;
    }

    @Override
    public Dialect dialect() {
        return new MysqlDialect();
    }

    @Override
    public List<String> schema() {
        return List.of(database);
    }

    @Override
    public UserObjectCopier userObjects() {
        return new MysqlUserObjects(catalog());
    }

    private MysqlCatalog catalog() {
        return new MysqlCatalog(connection, database);
    }

    /** What follows a rename must not fail on a user's unique index or trigger. And to a trigger, a member that changes is updated. */
    @Override
    public boolean canAmend(Change.Amended amendment, Changes among) throws SQLException {
        if (among.is(Table.Kind.DIMENSION, amendment)
                && !amendment.removed().isEmpty()
                && new MysqlTriggers(catalog(), among).areOn(amendment.name())) {
            return false;
        }
        return !renames(among) || !(among.isOfStar(amendment) || catalog().isGuarded(amendment.name()));
    }

    /** Nobody is promised a steady view of staging, and a rename spares it a second copy. */
    private static boolean renames(Changes changes) {
        return !changes.all().stream()
                .allMatch(change -> change instanceof Change.Recorded
                        || change instanceof Change.Amended
                        || (change instanceof Change.Refilled && !changes.is(Table.Kind.STAGING, change)));
    }

    @Override
    public List<Move> moves(Changes changes) throws SQLException {
        MysqlForeignKeys keys = new MysqlForeignKeys(catalog(), changes);
        keys.check();
        MysqlTriggers triggers = new MysqlTriggers(catalog(), changes);
        List<Move> moves = new ArrayList<>();
        List<String> rows = new ArrayList<>();
        if (renames(changes)) {
            Optional<Move> rename = rename(changes);
            if (rename.isPresent()) {
                moves.addAll(keys.beforeRename(rename.get().pending().orElseThrow()));
                moves.add(rename.get());
                moves.addAll(triggers.afterRename());
                moves.addAll(keys.afterRename());
            }
            moves.addAll(changes.viewMoves());
            rows.add("delete from " + Sql.quote(JOURNAL));
        } else {
            for (Change.Refilled table : changes.of(Change.Refilled.class)) {
                rows.addAll(changes.star().of(Table.Kind.DIMENSION).stream()
                        .filter(dimension -> dimension.name().equals(table.name()) && triggers.areOn(table.name()))
                        .findFirst()
                        .map(dimension -> MysqlTriggers.merge(dimension, table.shadow()))
                        .orElse(List.of("delete from " + Sql.quote(table.name()), add(table.name(), table.shadow()))));
            }
        }
        for (Change.Amended table : changes.of(Change.Amended.class)) {
            table.removed()
                    .forEach(condition -> rows.add(new MysqlDialect()
                            .delete(table.name(), Sql.raw(condition))
                            .toString()));
            table.added().ifPresent(shadow -> rows.add(add(table.name(), shadow)));
        }
        for (Change.Recorded table : changes.of(Change.Recorded.class)) {
            rows.add("delete from " + Sql.quote(table.name()) + " where " + table.removed());
            table.added().stream().map(table::insert).forEach(rows::add);
        }
        moves.add(new Move(keys.around(rows), Optional.empty()));
        return moves;
    }

    private static String add(String table, String shadow) {
        return "insert into " + Sql.quote(table) + " select * from " + Sql.quote(shadow);
    }

    /** What goes gets a shadow's name, under which it is swept up. */
    private static Optional<Move> rename(Changes changes) {
        String mark = UUID.randomUUID().toString().substring(0, 8) + "_old";
        Map<String, String> out = new LinkedHashMap<>();
        Map<String, String> in = new LinkedHashMap<>();
        for (Change change : changes.all()) {
            if (change instanceof Change.Whole whole) {
                in.put(whole.shadow(), whole.name());
            }
            if (change instanceof Change.Dropped
                    || change instanceof Change.Reshaped
                    || change instanceof Change.Remade
                    || change instanceof Change.Refilled) {
                out.put(change.name(), TABLE_PREFIX + mark + out.size());
            } else if (change instanceof Change.ViewDropped) {
                out.put(change.name(), VIEW_PREFIX + mark + out.size());
            }
        }
        // Either name is new, and stays until the journal has gone.
        Optional<String> pending = in.keySet().stream()
                .findFirst()
                .map(shadow -> "select 1 from dual where " + exists(shadow))
                .or(() -> out.values().stream().findFirst().map(old -> "select 1 from dual where not " + exists(old)));
        String pairs = Stream.concat(out.entrySet().stream(), in.entrySet().stream())
                .map(pair -> Sql.quote(pair.getKey()) + " to " + Sql.quote(pair.getValue()))
                .collect(Collectors.joining(", "));
        return pending.map(query -> Move.once("rename table " + pairs, query));
    }

    private static String exists(String shadow) {
        return "exists (select 1 from information_schema.tables where table_schema = database() and table_name = '"
                + shadow + "')";
    }
}
