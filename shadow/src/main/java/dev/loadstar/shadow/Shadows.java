package dev.loadstar.shadow;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlText;
import dev.loadstar.spi.backend.Transaction;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A transaction's version of each table and view. A live table is copied only when it must be, and never written. */
final class Shadows {
    private final ShadowStore store;
    private final Map<String, Shadow> current = new LinkedHashMap<>();

    /** What is live, and has been dropped. */
    private final Map<String, Change> dropped = new LinkedHashMap<>();

    private final Set<String> written = new HashSet<>();
    private final Set<String> shrunk = new HashSet<>();
    private final Set<String> empty = new HashSet<>();
    private Set<String> live;

    Shadows(ShadowStore store, Set<String> live) {
        this.store = store;
        this.live = live;
    }

    Set<String> relations() {
        Set<String> relations = new TreeSet<>(live);
        relations.removeAll(dropped.keySet());
        relations.addAll(current.keySet());
        return relations;
    }

    boolean exists(String name) {
        return current.containsKey(name) || (live.contains(name) && !dropped.containsKey(name));
    }

    /** Whether the name is that of something live, whatever has become of it since. */
    boolean isLive(String name) {
        return live.contains(name);
    }

    /** The names of all that is live or has a shadow. */
    Set<String> known() {
        Set<String> known = relations();
        known.addAll(dropped.keySet());
        return known;
    }

    Optional<Shadow> of(String name) {
        return Optional.ofNullable(current.get(name));
    }

    /** By name, the queries of the users' views that will be published. */
    Map<String, String> usersViews() {
        Map<String, String> queries = new LinkedHashMap<>();
        current.forEach((name, shadow) -> {
            if (shadow instanceof Shadow.UsersView users) {
                queries.put(name, users.view().query());
            }
        });
        return queries;
    }

    /** Whether this transaction has shadowed or dropped it. */
    boolean covers(String name) {
        return current.containsKey(name) || dropped.containsKey(name);
    }

    /** Whether a table has a shadow that holds all of its rows. */
    boolean isWhole(String table) {
        return current.get(table) instanceof Shadow.Whole;
    }

    boolean isKnownEmpty(String table) {
        return empty.contains(table);
    }

    /** The real name to read. */
    String read(String name) throws SQLException {
        Shadow shadow = current.get(name);
        if (shadow instanceof Shadow.Whole whole) {
            return whole.table();
        }
        if (shadow instanceof Shadow.Partial partial) {
            return store.view(name, partial.over(name));
        }
        if (shadow instanceof Shadow.View view) {
            return store.view(name, render(view.query(), Map.of()));
        }
        return dropped.containsKey(name) ? store.newName(name) : name;
    }

    /** The text in which some tables have the given real names, and the others those to read. */
    String render(Sql sql, Map<String, String> given) throws SQLException {
        Map<String, String> names = new HashMap<>(given);
        for (String table : sql.tables()) {
            if (!names.containsKey(table)) {
                names.put(table, read(table));
            }
        }
        return sql.render(table -> Sql.quote(Objects.requireNonNull(names.get(table))));
    }

    /** The real name of a table that holds all of the rows, and may be changed in any way. */
    String whole(String table) throws SQLException {
        if (current.get(table) instanceof Shadow.Whole whole) {
            settleReadersOf(whole.table());
            return whole.table();
        }
        settleReadersOf(table);
        String shadow = store.copy(table, Optional.of(partial(table).over(table)));
        current.put(table, new Shadow.Whole(shadow, Shadow.Origin.COPIED));
        return shadow;
    }

    /** The same, for a change of its definition. */
    String altered(String table) throws SQLException {
        String shadow = whole(table);
        current.replace(
                table, new Shadow.Whole(shadow, Shadow.Origin.COPIED), new Shadow.Whole(shadow, Shadow.Origin.ALTERED));
        return shadow;
    }

    /** The real name of a table to which new rows can be added. */
    String added(String table) throws SQLException {
        if (current.get(table) instanceof Shadow.Whole whole) {
            settleReadersOf(whole.table());
            return whole.table();
        }
        settleReadersOf(table);
        Shadow.Partial partial = partial(table);
        String shadow = partial.added().isPresent() ? partial.added().get() : store.copy(table, Optional.empty());
        current.put(table, new Shadow.Partial(partial.removed(), Optional.of(shadow)));
        return shadow;
    }

    /** Real names that have its rows between them, none of which unites others. */
    List<String> pieces(String table) throws SQLException {
        if (!(current.get(table) instanceof Shadow.Partial partial)) {
            return List.of(read(table));
        }
        String kept = partial.removed().isEmpty()
                ? table
                : store.view(table, partial.toChange(table, false).kept(Sql.quote(table)));
        return Lists.concat(List.of(kept), partial.added().stream().toList());
    }

    /** Gives a table a shadow without rows, unless it has a whole one. */
    boolean empty(String table) throws SQLException {
        if (isWhole(table)) {
            return false;
        }
        partial(table);
        settleReadersOf(table);
        current.put(table, new Shadow.Whole(store.copy(table, Optional.empty()), Shadow.Origin.COPIED));
        wrote(table, true);
        empty.add(table);
        return true;
    }

    /**
     * Leaves it to the switch to remove the live rows that meet a condition, which spares copying the table. That takes a
     * condition that will mean the same then. It may read work tables, whose shadows are kept for it.
     *
     * @param keepsCopy whether those rows are first copied to the shadow that has the added ones
     * @return whether it was done
     */
    boolean setAside(String table, Sql condition, boolean keepsCopy) throws SQLException {
        Map<String, String> work = new HashMap<>();
        for (String read : condition.tables()) {
            if (read.startsWith(Transaction.WORK) && current.get(read) instanceof Shadow.Whole whole) {
                work.put(read, whole.table());
            } else if (covers(read) || read.equals(table)) {
                return false;
            }
        }
        if (isWhole(table)) {
            return false;
        }
        Sql lasting = condition.renaming(work);
        settleReadersOf(table);
        if (keepsCopy) {
            String shadow = added(table);
            store.add(
                    shadow,
                    "select * from (" + partial(table).toChange(table, false).kept(Sql.quote(table)) + ") t where "
                            + lasting);
        }
        current.put(table, partial(table).without(lasting));
        wrote(table, !keepsCopy);
        return true;
    }

    /** The real name of the table that has the rows which were added to a live one, if there is one. */
    Optional<String> addedSoFar(String table) {
        return partial(table).added();
    }

    private Shadow.Partial partial(String table) {
        if (!exists(table) || of(table).filter(Shadow::isView).isPresent()) {
            throw Fault.MODEL.failure("The warehouse has no table " + table + ".");
        }
        return current.get(table) instanceof Shadow.Partial partial ? partial : Shadow.Partial.NONE;
    }

    /** Carries out the deferred deletes whose condition reads a table that is about to change. */
    private void settleReadersOf(String table) throws SQLException {
        for (String reader : List.copyOf(current.keySet())) {
            if (current.get(reader) instanceof Shadow.Partial partial && partial.reads(table)) {
                whole(reader);
            }
        }
    }

    /** Whether a deferred delete reads a shadow. */
    private boolean isAwaited(String shadow) {
        return current.values().stream()
                .anyMatch(other -> other instanceof Shadow.Partial partial && partial.reads(shadow));
    }

    void wrote(String table, boolean deleted) {
        written.add(table);
        empty.remove(table);
        if (deleted) {
            shrunk.add(table);
        }
    }

    /** A real name for a table or view that is about to be created. */
    String reserve(String name) {
        if (exists(name) && !name.startsWith(Transaction.WORK)) {
            throw Fault.MODEL.failure(name + " already exists in the warehouse.");
        }
        return store.newName(name);
    }

    void made(String table, String shadow, boolean isEmpty) {
        current.put(table, new Shadow.Whole(shadow, Shadow.Origin.MADE));
        wrote(table, false);
        if (isEmpty) {
            empty.add(table);
        }
    }

    void scripted(String table, String shadow) {
        current.put(table, new Shadow.Whole(shadow, Shadow.Origin.SCRIPTED));
        wrote(table, false);
    }

    void makeUsersView(Change.ViewMade view) {
        current.put(view.name(), new Shadow.UsersView(view));
    }

    /** A view that will be published is tried at once, so that the switch does not fail on it. */
    void makeView(String name, Sql query) throws SQLException {
        reserve(name);
        store.view(name, render(query, Map.of()));
        current.put(name, new Shadow.View(query));
    }

    void drop(Change change) throws SQLException {
        String name = change.name();
        settleReadersOf(name);
        if (current.remove(name) instanceof Shadow.Whole whole && !isAwaited(whole.table())) {
            store.drop(whole.table());
        }
        empty.remove(name);
        if (live.contains(name)) {
            dropped.putIfAbsent(name, change);
        }
    }

    Set<String> shrunk() {
        return Set.copyOf(shrunk);
    }

    /** What is dropped, then the tables, then the views, each after those that it reads. */
    List<Change> changes(SqlLexer lexer) {
        Map<String, Change> gone = new LinkedHashMap<>(dropped);
        List<Change> changes = new ArrayList<>();
        Map<String, Change> views = new HashMap<>();
        Map<String, String> queries = new LinkedHashMap<>();
        current.forEach((name, shadow) -> {
            if (name.startsWith(Transaction.WORK)) {
                return;
            }
            boolean replaces =
                    gone.remove(name, shadow.isView() ? new Change.ViewDropped(name) : new Change.Dropped(name));
            Change change = shadow.toChange(name, replaces);
            boolean onlyRows = change instanceof Change.Refilled || change instanceof Change.Amended;
            if (change instanceof Change.ViewMade view) {
                views.put(name, view);
                queries.put(name, view.query());
            } else if (!onlyRows || written.contains(name)) {
                changes.add(change);
            }
        });
        changes.addAll(0, gone.values());
        SqlText.inOrderOfReading(queries, lexer).forEach(name -> changes.add(Objects.requireNonNull(views.get(name))));
        return changes;
    }

    /** Starts over from what is live. */
    void forget(boolean keepsWork) throws SQLException {
        current.entrySet().removeIf(shadow -> !keepsWork || !shadow.getKey().startsWith(Transaction.WORK));
        Stream.of(written, shrunk, empty).forEach(Set::clear);
        dropped.clear();
        if (store.isUsed()) {
            live = store.sweep(current.values().stream()
                    .flatMap(shadow -> shadow instanceof Shadow.Whole whole ? Stream.of(whole.table()) : Stream.empty())
                    .collect(Collectors.toSet()));
        }
    }

    /** Records the switched tables as the live ones, in case the sweep that would list them fails. */
    void published() {
        live = relations().stream()
                .filter(name -> !name.startsWith(Transaction.WORK))
                .collect(Collectors.toSet());
    }
}
