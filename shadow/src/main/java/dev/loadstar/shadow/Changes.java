package dev.loadstar.shadow;

import dev.loadstar.spi.backend.PublishedTables;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * All that one transaction has done.
 *
 * @param shrunk the tables that rows were deleted from
 * @param renames by table, the new names of its columns by their old ones
 */
public record Changes(
        List<Change> all, Set<String> shrunk, PublishedTables star, Map<String, Map<String, String>> renames) {
    public Map<String, String> renamesOf(String table) {
        return renames.getOrDefault(table, Map.of());
    }

    public <C extends Change> List<C> of(Class<C> kind) {
        return all.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** Whether a change is to one of loadstar's tables of this kind. */
    public boolean is(Table.Kind kind, Change change) {
        return star.kinds().get(change.name()) == kind;
    }

    /** Whether a change is to a table that readers query, as opposed to staging, a control table or a user's own. */
    public boolean isOfStar(Change change) {
        boolean ofView = change instanceof Change.ViewMade || change instanceof Change.ViewDropped;
        return !ofView && star.kinds().containsKey(change.name()) && !is(Table.Kind.STAGING, change);
    }

    /** The moves that make the new views, each after those that it reads. */
    public List<Move> viewMoves() {
        return of(Change.ViewMade.class).stream()
                .flatMap(view -> view.form().statements(view.name(), view.query()).stream())
                .map(Move::repeatable)
                .toList();
    }
}
