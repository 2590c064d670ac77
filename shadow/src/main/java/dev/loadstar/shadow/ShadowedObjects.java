package dev.loadstar.shadow;

import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.spi.backend.Reshaping;
import dev.loadstar.spi.backend.ShadowedChanges;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What is a user's own, in a transaction that is made of shadows. */
final class ShadowedObjects implements ShadowedChanges {
    private final UsersViews views;
    private final Map<String, Map<String, String>> renames = new HashMap<>();

    /** The tables that were altered since the views over them were last tried. */
    private final Set<String> untried = new HashSet<>();

    ShadowedObjects(UsersViews views) {
        this.views = views;
    }

    @Override
    public void keepUserObjects(List<Reshaping> tables, boolean sameColumns) throws SQLException {
        Shadows shadows = views.shadows();
        Set<String> changed = new HashSet<>();
        for (Reshaping table : tables) {
            changed.add(table.table());
            if (shadows.isLive(table.table()) && shadows.isWhole(table.table())) {
                renames.put(table.table(), table.renames());
                views.engine().userObjects().copyObjects(table.table(), shadows.read(table.table()), table.renames());
            }
        }
        untried.removeAll(changed);
        // Looking for views costs a statement.
        if (!changed.isEmpty() && !(sameColumns && shadows.relations().stream().allMatch(TableNames::mayBeOurs))) {
            views.keep(changed, renames, false);
        }
    }

    @Override
    public ScriptShadows scripts(Set<String> tables) {
        Set<String> own = new HashSet<>(tables);
        views.shadows().relations().stream().filter(views.shadows()::isWhole).forEach(own::add);
        own.removeIf(name -> TableNames.isControl(name));
        return new ScriptShadows(views, own);
    }

    void altered(String table) {
        if (!TableNames.isControl(table)) {
            untried.add(table);
        }
    }

    void beforeSwitch() throws SQLException {
        if (!untried.isEmpty()) {
            views.keep(untried, renames, false);
        }
    }

    Map<String, Map<String, String>> renames() {
        return Map.copyOf(renames);
    }

    void clear() {
        renames.clear();
        untried.clear();
    }
}
