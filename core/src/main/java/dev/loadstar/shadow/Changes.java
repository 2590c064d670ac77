package dev.loadstar.shadow;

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
}
