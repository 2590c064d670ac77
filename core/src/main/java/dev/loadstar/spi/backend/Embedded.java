package dev.loadstar.spi.backend;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** A warehouse that is a file. Unlike a server's schema, it is out of other warehouses' reach until it is attached. */
public interface Embedded {
    Path path();

    /** A connection for reading the file's other schemas while this one has no tables. Opening it creates nothing. */
    Connection connectToFile() throws SQLException;

    /**
     * Lets the connection of a scratch warehouse read one of the file's tables.
     *
     * @param table the parts of its name, with its schema if the engine has schemas
     * @return the parts of its name on that connection
     */
    List<String> attachTo(Connection scratch, List<String> table) throws SQLException;

    /** Undoes {@link #attachTo}, once the tables are staged. */
    default void detachFrom(Connection scratch) throws SQLException {}
}
