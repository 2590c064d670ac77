package dev.loadstar.shadow;

import dev.loadstar.spi.backend.Reshaping;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** What is a user's own, in a transaction that is made of shadows. */
public final class ShadowedObjects {
    private static final Pattern USUAL_NAME = Pattern.compile("(loadstar|stg|dim|fact|mart)_.*|.*_flat");

    private final UsersViews views;
    private final Map<String, Map<String, String>> renames = new HashMap<>();

    /** The tables that were altered since the views over them were last tried. */
    private final Set<String> untried = new HashSet<>();

    ShadowedObjects(UsersViews views) {
        this.views = views;
    }

    /**
     * Keeps users' objects through changes that the shadows have just had, or throws an {@link Obstacle}.
     *
     * @param sameColumns whether the tables were only made anew, as staging is by most builds
     */
    public void keep(List<Reshaping> tables, boolean sameColumns) throws SQLException {
        Shadows shadows = views.shadows();
        Set<String> changed = new HashSet<>();
        for (Reshaping table : tables) {
            changed.add(table.table());
            if (shadows.isLive(table.table()) && shadows.isWhole(table.table())) {
                renames.put(table.table(), table.renames());
                views.engine().keeping().furnish(table.table(), shadows.read(table.table()), table.renames());
            }
        }
        untried.removeAll(changed);
        // Looking for views costs a statement.
        if (!changed.isEmpty()
                && !(sameColumns && shadows.relations().stream().allMatch(USUAL_NAME.asMatchPredicate()))) {
            views.keep(changed, renames, false);
        }
    }

    /** Takes the names of the tables that loadstar had made before this transaction. */
    public ScriptShadows scripts(Set<String> tables) {
        Set<String> own = new HashSet<>(tables);
        views.shadows().relations().stream().filter(views.shadows()::isWhole).forEach(own::add);
        own.removeIf(name -> name.startsWith("loadstar_"));
        return new ScriptShadows(views, own);
    }

    void altered(String table) {
        if (!table.startsWith("loadstar_")) {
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
