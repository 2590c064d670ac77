package dev.loadstar.shadow;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** The real tables and views behind a transaction's shadows. No name is used twice, so nothing stale is ever read. */
final class ShadowStore {
    /** It leaves room for the rest of a name, and for what a tool adds to that for an index. */
    private static final int LONGEST_STEM = 22;

    private final Warehouse warehouse;
    private final Connection connection;
    private final ShadowEngine engine;

    /** Keeps this build's names apart from those of a dead one whose statements are still running. */
    private final String mark = "_" + UUID.randomUUID().toString().substring(0, 8) + "_";

    private final Map<String, String> viewsByQuery = new HashMap<>();
    private int named;
    private boolean used;

    ShadowStore(Warehouse warehouse, Connection connection, ShadowEngine engine) {
        this.warehouse = warehouse;
        this.connection = connection;
        this.engine = engine;
    }

    /** It holds as much of the table's own name as fits, for whoever meets it in a message. */
    String newName(String table) {
        return name(ShadowEngine.TABLE_PREFIX, table);
    }

    private String name(String prefix, String table) {
        used = true;
        String stem = table.replaceFirst("^loadstar_", "").replaceAll("[^a-z0-9_]", "");
        return prefix + stem.substring(0, Math.min(stem.length(), LONGEST_STEM)) + mark + ++named;
    }

    String copy(String table, Optional<String> rows) throws SQLException {
        String shadow = newName(table);
        Statements.execute(connection, engine.copy(table, shadow, rows).toArray(String[]::new));
        return shadow;
    }

    void add(String shadow, String rows) throws SQLException {
        Statements.execute(connection, "insert into " + Sql.quote(shadow) + " " + rows);
    }

    String newViewName(String standsFor) {
        return name(ShadowEngine.VIEW_PREFIX, standsFor);
    }

    /** For when a shadow has been altered under them. */
    void forgetViews() {
        viewsByQuery.clear();
    }

    String view(String standsFor, String query) throws SQLException {
        return view(standsFor, "", query);
    }

    /** Makes a view's shadow. {@code afterName} stands between its name and its AS. */
    String view(String standsFor, String afterName, String query) throws SQLException {
        String definition = afterName + " as\n" + query;
        String view = viewsByQuery.get(definition);
        if (view == null) {
            view = newViewName(standsFor);
            Statements.execute(connection, "create view " + Sql.quote(view) + " " + definition);
            viewsByQuery.put(definition, view);
        }
        return view;
    }

    void drop(String shadow) throws SQLException {
        Statements.execute(
                connection,
                "drop " + (shadow.startsWith(ShadowEngine.VIEW_PREFIX) ? "view" : "table") + " if exists "
                        + Sql.quote(shadow));
    }

    /** Whether there may be anything to sweep. */
    boolean isUsed() {
        return used;
    }

    /** Removes every shadow but some, whoever made it, and returns the names of all else. */
    Set<String> sweep(Set<String> spared) throws SQLException {
        Set<String> relations = new TreeSet<>(warehouse.relations(connection));
        viewsByQuery.clear();
        used = !spared.isEmpty();
        for (String name : List.copyOf(relations)) {
            if (name.startsWith(ShadowEngine.PREFIX)) {
                relations.remove(name);
                if (!spared.contains(name)) {
                    // Without the lock, it could be another build's.
                    engine.requireLock();
                    drop(name);
                }
            }
        }
        return relations;
    }
}
