package dev.loadstar.spi.backend;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** What an engine can tell, on one connection, about the views, indexes and triggers of a warehouse. */
public interface EngineCatalog {
    /** The definition of one of its views, as the engine keeps it; empty if there is no such view. */
    Optional<String> viewDefinition(String view) throws SQLException;

    /**
     * Users' objects that are sure to stop these changes, each by its kind and name. It only reads, and no column has
     * been renamed yet.
     */
    List<String> obstacles(List<Reshaping> tables) throws SQLException;

    /** Users' objects to set aside while these changes are made, each after those that it needs. */
    default List<Dependent> dependents(List<Reshaping> tables) throws SQLException {
        return List.of();
    }

    /** The statements that give a view or table its grants, comments and owner back, once it has been made anew. */
    default List<String> privileges(Reshaping relation) throws SQLException {
        return List.of();
    }

    /** The function by which a user's query would read a file or a folder, itself or through a view. It is not run. */
    default Optional<String> fileReader(String query) throws SQLException {
        return Optional.empty();
    }

    /** Whether a table has an index of this name. Only an engine that {@linkplain Dialect#findsRowsByIndex needs them} is asked. */
    default boolean hasIndex(String table, String index) throws SQLException {
        return false;
    }
}
