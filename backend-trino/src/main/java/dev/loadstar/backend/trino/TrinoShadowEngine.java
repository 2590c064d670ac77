package dev.loadstar.backend.trino;

import dev.loadstar.backend.trino.sql.TrinoDialect;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.shadow.Change;
import dev.loadstar.shadow.Changes;
import dev.loadstar.shadow.Move;
import dev.loadstar.shadow.ShadowEngine;
import dev.loadstar.shadow.UserObjectCopier;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.PublishedTables;
import dev.loadstar.sql.Table;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Switches one table at a time, since Iceberg commits no more. The order sees to it that no fact ever lacks its member:
 * members are added before the facts change, and removed after.
 */
record TrinoShadowEngine(TrinoCatalog catalog, Lease lease) implements ShadowEngine {
    @Override
    public List<String> copy(String table, String shadow, Optional<String> rows) {
        return List.of("create table " + Sql.quote(shadow)
                + rows.map(query -> " as " + query).orElse(" (like " + Sql.quote(table) + ")"));
    }

    /** A delete and an insert are two commits, between which a reader would find a fact or a mart lacking rows. */
    @Override
    public boolean canAmend(Change.Amended amendment, Changes among) {
        return amendment.removed().isEmpty() || !among.isOfStar(amendment) || among.is(Table.Kind.DIMENSION, amendment);
    }

    @Override
    public Dialect dialect() {
        return new TrinoDialect();
    }

    @Override
    public List<String> schema() {
        return catalog.path();
    }

    @Override
    public UserObjectCopier userObjects() {
        return catalog;
    }

    @Override
    public List<Move> moves(Changes changes) throws SQLException {
        List<Change> ofDimensions = changes.star().of(Table.Kind.DIMENSION).stream()
                .flatMap(dimension ->
                        changes.all().stream().filter(change -> change.name().equals(dimension.name())))
                .toList();
        Set<String> stranding = ofDimensions.stream()
                .filter(change -> strandsFacts(change, changes))
                .map(Change::name)
                .collect(Collectors.toSet());
        List<Move> moves = new ArrayList<>();
        List<Move> afterFacts = new ArrayList<>();
        Layouts layouts = new Layouts(catalog.connection(), changes, this::swap);
        changes.of(Change.ViewDropped.class)
                .forEach(view -> moves.add(drop("view", view.name(), is(view.name(), "VIEW"))));
        for (Change.Dropped table : changes.of(Change.Dropped.class)) {
            (changes.is(Table.Kind.DIMENSION, table) ? afterFacts : moves)
                    .add(drop("table", table.name(), is(table.name(), "BASE TABLE")));
        }
        List<Move> ofOthers = new ArrayList<>();
        for (Change change : others(changes, ofDimensions)) {
            List<Move> own = of(change, changes, layouts);
            if (isStranded(change, changes.star(), stranding)) {
                moves.add(emptying(change.name(), own.get(0)));
            }
            ofOthers.addAll(own);
        }
        for (Change change : ofDimensions) {
            if (!stranding.contains(change.name())
                    && change instanceof Change.Refilled refilled
                    && changes.shrunk().contains(change.name())) {
                moves.addAll(layouts.refill(
                        change.name(), keepingMembers(refilled, changes.star().table(change.name()))));
                afterFacts.addAll(0, of(change, changes, layouts));
            } else if (change instanceof Change.Amended amended
                    && !amended.removed().isEmpty()) {
                Amendment members = new Amendment(catalog.connection(), amended);
                String key = changes.star().table(change.name()).primaryKey().get(0);
                requireRoom(amended, layouts);
                moves.addAll(members.merging(key));
                if (changes.shrunk().contains(change.name())) {
                    afterFacts.add(0, members.removingOthers(key));
                }
            } else {
                moves.addAll(of(change, changes, layouts));
            }
        }
        moves.addAll(ofOthers);
        moves.addAll(afterFacts);
        moves.addAll(changes.viewMoves());
        // Whoever waits for a run to be marked as done then finds all else done too.
        changes.of(Change.Recorded.class).stream()
                .sorted(Comparator.comparing(rows -> rows.name().equals("loadstar_runs")))
                .forEach(rows -> moves.addAll(record(rows)));
        return moves;
    }

    @Override
    public String marked(String statement) {
        return lease.mark() + statement;
    }

    @Override
    public void requireLock() throws SQLException {
        lease.confirm();
    }

    @Override
    public void stopMoves() throws SQLException {
        lease.stopSwitch();
    }

    /** The tables that are no dimensions, facts first. */
    private static List<Change> others(Changes changes, List<Change> ofDimensions) {
        return changes.all().stream()
                .filter(change -> !ofDimensions.contains(change)
                        && (change instanceof Change.Whole || change instanceof Change.Amended))
                .sorted(Comparator.comparing(
                        change -> changes.star().fact(change.name()).isEmpty()))
                .toList();
    }

    /** Whether it is a fact whose old rows may refer to one of some dimensions. One that is reshaped may have had other roles. */
    private static boolean isStranded(Change change, PublishedTables star, Set<String> dimensions) {
        return !dimensions.isEmpty()
                && !(change instanceof Change.Created)
                && star.fact(change.name())
                        .filter(fact -> !(change instanceof Change.Refilled)
                                || fact.references().stream().anyMatch(key -> dimensions.contains(key.table())))
                        .isPresent();
    }

    /** Empties a fact before its members go. After a crash it is due only if the refill is, and the table is there. */
    private Move emptying(String fact, Move refill) {
        return new Move(
                List.of("delete from " + Sql.quote(fact)),
                refill.pending().map(pending -> pending + " and exists (" + is(fact, "BASE TABLE") + ")"));
    }

    /** Whether old facts would point at wrong members, or at removed ones that a new shape has no way to keep. */
    private static boolean strandsFacts(Change dimension, Changes changes) {
        return !(dimension instanceof Change.Created)
                && (changes.star().renumbered().contains(dimension.name())
                        || (dimension instanceof Change.Reshaped
                                && changes.shrunk().contains(dimension.name())));
    }

    /** The dimension's new rows and the members that it loses, which the old facts may still point at. */
    private static String keepingMembers(Change.Refilled change, Table dimension) {
        return Sql.of(
                        "select * from {next} union all select * from {live} where {key} not in (select {key} from {next})")
                .with("next", Sql.name(change.shadow()))
                .with("live", dimension)
                .with("key", Sql.name(dimension.primaryKey().get(0)))
                .toString();
    }

    private List<Move> of(Change change, Changes changes, Layouts layouts) throws SQLException {
        if (change instanceof Change.Amended amended) {
            if (changes.isOfStar(change)) {
                requireRoom(amended, layouts);
            }
            return new Amendment(catalog.connection(), amended).moves();
        }
        String shadow = ((Change.Whole) change).shadow();
        if (change instanceof Change.Created) {
            return List.of(rename(change.name(), shadow));
        }
        // Staging may be missing for a moment, which spares a copy of its rows and frees the old files.
        if (change instanceof Change.Remade || changes.is(Table.Kind.STAGING, change)) {
            return swap(change.name(), shadow);
        }
        String rows = "select * from " + Sql.quote(shadow);
        if (!changes.isOfStar(change)) {
            return List.of(replace(change.name(), rows));
        }
        return change instanceof Change.Reshaped reshaped
                ? layouts.reshape(reshaped)
                : layouts.refill(change.name(), rows);
    }

    private static void requireRoom(Change.Amended change, Layouts layouts) throws SQLException {
        if (change.added().isPresent()) {
            layouts.requireRoom(
                    change.name(), "select * from " + Sql.quote(change.added().get()));
        }
    }

    private List<Move> swap(String table, String shadow) {
        return List.of(drop("table", table, is(shadow, "BASE TABLE")), rename(table, shadow));
    }

    private Move rename(String table, String shadow) {
        return Move.once(
                "alter table " + Sql.quote(shadow) + " rename to " + Sql.quote(table), is(shadow, "BASE TABLE"));
    }

    /** One commit, so the table is never missing or half filled, and its earlier snapshots stay. */
    private static Move replace(String table, String rows) {
        return Move.repeatable("create or replace table " + Sql.quote(table) + " as\n" + rows);
    }

    /** Rewriting a small table is one commit, and leaves it one file, with no deleted rows for every read to skip. */
    private static List<Move> record(Change.Recorded rows) {
        String kept = "select * from " + Sql.quote(rows.name()) + " where not (" + rows.removed() + ")";
        if (rows.added().isEmpty()) {
            return List.of(Move.repeatable("delete from " + Sql.quote(rows.name()) + " where " + rows.removed()));
        }
        List<Move> moves = new ArrayList<>(
                List.of(replace(rows.name(), kept + " union all " + rows.added().get(0))));
        rows.added().stream().skip(1).map(rows::insert).map(Move::repeatable).forEach(moves::add);
        return moves;
    }

    private static Move drop(String kind, String name, String pending) {
        return Move.once("drop " + kind + " if exists " + Sql.quote(name), pending);
    }

    private String is(String name, String type) {
        return "select 1 from information_schema.tables where table_schema = " + Sql.quoteText(catalog.schema())
                + " and table_name = " + Sql.quoteText(name) + " and table_type = " + Sql.quoteText(type);
    }
}
