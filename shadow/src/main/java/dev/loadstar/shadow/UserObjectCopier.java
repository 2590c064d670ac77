package dev.loadstar.shadow;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Reads users' views, and copies their indexes and the like to tables that are made anew. */
public interface UserObjectCopier {
    /** By name, the query of each view of the warehouse; empty where it is hidden from this user. */
    Map<String, String> views() throws SQLException;

    /** The same for other schemas' views that read this one, by their names as SQL, if their queries qualify every table. */
    default Map<String, String> viewsElsewhere() throws SQLException {
        return Map.of();
    }

    /** Whether a view fails once its query gives other columns or types than it did. */
    boolean viewsGoStale();

    /**
     * How a live view is made again with another query, and all else that it has.
     *
     * @param imposed whether the query gives its columns other names than these
     */
    Change.ViewMade remake(String view, String query, List<String> columns, boolean imposed) throws SQLException;

    /**
     * Gives a shadow that was made anew what users have put on its live table, or throws an {@link Obstacle}.
     *
     * @param renames by the old name of a column, its new one
     */
    void copyObjects(String table, String shadow, Map<String, String> renames) throws SQLException;
}
