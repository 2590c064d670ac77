package dev.loadstar.backend.mysql;

import dev.loadstar.backend.mysql.MysqlCatalog.ForeignKey;
import dev.loadstar.backend.mysql.MysqlCatalog.Place;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.shadow.Change;
import dev.loadstar.shadow.Changes;
import dev.loadstar.shadow.Move;
import dev.loadstar.shadow.ShadowEngine;
import dev.loadstar.spi.support.Obstacle;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.sql.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Users' foreign keys from or to the tables that a switch changes. They are checked against the shadows beforehand, and
 * are off during the switch, so that it neither fails on them nor cascades into a user's rows. One that would follow a
 * table through a rename is dropped before it and made again after it.
 */
final class MysqlForeignKeys {
    private static final String OFF = "set foreign_key_checks = 0";
    private static final String ON = "set foreign_key_checks = 1";

    private final MysqlCatalog catalog;
    private final Changes changes;
    private final List<ForeignKey> keys;

    MysqlForeignKeys(MysqlCatalog catalog, Changes changes) throws SQLException {
        this.catalog = catalog;
        this.changes = changes;
        keys = Lists.filter(
                catalog.foreignKeys(),
                key -> change(key.child()).isPresent() || change(key.parent()).isPresent());
    }

    private Optional<Change> change(Place table) {
        return changes.all().stream()
                .filter(change -> catalog.here(change.name()).equals(table)
                        && (change instanceof Change.Whole
                                || change instanceof Change.Amended
                                || change instanceof Change.Dropped))
                .findFirst();
    }

    /** A key goes with its own table. */
    private boolean stays(ForeignKey key) {
        return change(key.child())
                .filter(change -> change instanceof Change.Dropped || change instanceof Change.Remade)
                .isEmpty();
    }

    /** Refuses a switch after which a row would point at nothing, or at another member than it did. */
    void check() throws SQLException {
        for (ForeignKey key : Lists.filter(keys, this::stays)) {
            Optional<Change> parent = change(key.parent());
            if (parent.orElse(null) instanceof Change.Dropped) {
                throw obstacle(key, "It refers to " + key.parent().table() + ", which would be dropped.");
            }
            List<Sql> columns = Lists.map(renamed(key.child(), key.columns()), column -> Sql.column("c", column));
            List<String> targets = renamed(key.parent(), key.keys());
            boolean renumbered = parent.isPresent()
                    && change(key.child()).isEmpty()
                    && changes.star().renumbered().contains(key.parent().table())
                    && !Collections.disjoint(
                            changes.star().table(key.parent().table()).primaryKey(), targets)
                    && changes.star().table(key.parent().table()).kind() == Table.Kind.DIMENSION;
            String query = "select count(*) from " + rows(key.child()) + " c where "
                    + columns.stream().map(column -> column + " is not null").collect(Collectors.joining(" and "));
            String orphaned = " and not exists (select 1 from " + rows(key.parent()) + " p where "
                    + IntStream.range(0, targets.size())
                            .mapToObj(i -> Sql.column("p", targets.get(i)) + " = " + columns.get(i))
                            .collect(Collectors.joining(" and "))
                    + ")";
            long stranded;
            try {
                stranded = Statements.number(catalog.connection(), renumbered ? query : query + orphaned);
            } catch (SQLException e) {
                throw obstacle(key, Obstacle.reason(e));
            }
            if (stranded > 0) {
                throw obstacle(
                        key,
                        Counts.of(stranded, "row") + " of " + key.child().table()
                                + (renumbered
                                        ? " would point at keys that are given anew in "
                                        : " would point at nothing in ")
                                + key.parent().table() + ".");
            }
        }
    }

    /** A table as it will be. */
    private String rows(Place table) {
        return change(table).orElse(null) instanceof Change.Amended amended
                ? "(" + amended.rows(table.quoted()) + ")"
                : definedAt(table);
    }

    private String definedAt(Place table) {
        return change(table).orElse(null) instanceof Change.Whole whole ? Sql.quote(whole.shadow()) : table.quoted();
    }

    private List<String> renamed(Place table, List<String> columns) {
        Map<String, String> renames = change(table).isPresent() ? changes.renamesOf(table.table()) : Map.of();
        return Lists.map(columns, column -> renames.getOrDefault(column, column));
    }

    /** Wraps the statements that change rows in one transaction. */
    List<String> around(List<String> statements) {
        return keys.isEmpty()
                ? statements
                : Stream.of(List.of(OFF), statements, List.of(ON))
                        .flatMap(List::stream)
                        .toList();
    }

    /** The moves to make while {@code pending} gives a row, which is until the rename. Each key that stays is first tried on an empty table. */
    List<Move> beforeRename(String pending) throws SQLException {
        List<Move> moves = new ArrayList<>();
        for (ForeignKey key : moved()) {
            if (stays(key)) {
                rehearse(key);
            }
            moves.add(Move.once(
                    "alter table " + key.child().quoted() + " drop foreign key " + Sql.quote(key.name()),
                    "select 1 from dual where exists (" + pending + ") and " + exists(key)));
        }
        return moves;
    }

    List<Move> afterRename() {
        return moved().stream()
                .filter(this::stays)
                .map(key -> new Move(
                        List.of(
                                OFF,
                                add(
                                        key,
                                        key.name(),
                                        key.child().quoted(),
                                        key.parent().quoted()),
                                ON),
                        Optional.of("select 1 from dual where not " + exists(key))))
                .toList();
    }

    private List<ForeignKey> moved() {
        return Lists.filter(
                keys,
                key -> Stream.of(key.child(), key.parent())
                        .flatMap(table -> change(table).stream())
                        .anyMatch(change -> !(change instanceof Change.Amended)));
    }

    private void rehearse(ForeignKey key) throws SQLException {
        String name = ShadowEngine.PREFIX + UUID.randomUUID().toString().substring(0, 8) + "_key";
        try {
            Statements.execute(
                    catalog.connection(),
                    // This changes nothing, and needs the same right.
                    "alter table " + key.child().quoted(),
                    "create table " + Sql.quote(name) + " like " + definedAt(key.child()),
                    add(key, name, Sql.quote(name), definedAt(key.parent())));
        } catch (SQLException e) {
            throw obstacle(key, Obstacle.reason(e));
        } finally {
            Cancellation.regardless(
                    () -> Statements.execute(catalog.connection(), "drop table if exists " + Sql.quote(name)));
        }
    }

    private String add(ForeignKey key, String name, String child, String parent) {
        return "alter table " + child + " add constraint " + Sql.quote(name) + " foreign key ("
                + Sql.names(renamed(key.child(), key.columns())) + ") references " + parent + " ("
                + Sql.names(renamed(key.parent(), key.keys())) + ") " + key.rules();
    }

    private static String exists(ForeignKey key) {
        return "exists (select 1 from information_schema.referential_constraints where constraint_schema = "
                + Sql.quoteText(key.child().database()) + " and table_name = "
                + Sql.quoteText(key.child().table()) + " and constraint_name = "
                + Sql.quoteText(key.name()) + ")";
    }

    private Obstacle obstacle(ForeignKey key, String detail) {
        return new Obstacle(
                key.shown(), detail, (change(key.parent()).isPresent() ? key.parent() : key.child()).table());
    }
}
