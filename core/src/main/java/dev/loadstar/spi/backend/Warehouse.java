package dev.loadstar.spi.backend;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.shadow.Shadowing;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;

/** One place where a star is kept: a file, or a schema on a server. */
public interface Warehouse {
    /** What a connection is for. */
    enum Access {
        /** The engine itself refuses writes, to files too, and a warehouse that is missing is not created. */
        READ,
        WRITE
    }

    /** Where it is, for a person, with no secret in it. */
    String description();

    /** The file of an embedded one. */
    default Optional<Path> path() {
        return Optional.empty();
    }

    /**
     * A new connection in auto-commit mode, on which bare names mean this warehouse's tables and rendered expressions
     * run. With auto-commit off, its results stream.
     */
    Connection connect(Access access) throws SQLException;

    /**
     * Takes the build lock or fails at once, then creates the schema if it is missing. The lock ends with the process
     * at the latest. The connection is in auto-commit mode here and when the lock is closed.
     */
    BuildLock lock(Connection connection) throws SQLException;

    Loader loader();

    /** A connection for a look at other tables while this warehouse has none. Opening it creates nothing. */
    default Connection connectBeside() throws SQLException {
        // On a server, it is the lock that creates the schema.
        return connect(path().isPresent() ? Access.READ : Access.WRITE);
    }

    /**
     * Lets the connection of a scratch warehouse read a table that this one's connection can.
     *
     * @param table the parts of its name, with its schema if the engine has schemas
     * @return the parts of its name on that connection
     */
    default List<String> lend(Connection scratch, List<String> table) throws SQLException {
        return table;
    }

    /** Ends all that {@link #lend} began, once the tables are staged. */
    default void reclaim(Connection scratch) throws SQLException {}

    /** Whether a build may hold the lock, asked on a connection that reads. Asking must never cost a build the lock. */
    default boolean isBuilding(Connection connection) throws SQLException {
        return true;
    }

    /** Does a short read. On an engine where a reader keeps a build out, a build that starts meanwhile waits for it. */
    default <T> T visit(Supplier<T> reading) {
        return reading.get();
    }

    /** On an engine where a build keeps readers out, lets the holder of the lock leave them a short note. */
    default void announce(String note) {}

    /** The note of the build that holds the lock. */
    default Optional<String> announcement() {
        return Optional.empty();
    }

    /** The names of its tables and views, whoever made them, as this engine would match a lower-case name. */
    Set<String> relations(Connection connection) throws SQLException;

    /** Users' own objects that these changes bear on, each after those that it needs. */
    List<Dependent> dependents(Connection connection, List<Reshaping> tables) throws SQLException;

    /**
     * Users' own objects that are sure to stop these changes, each by its kind and name, on a connection that cannot write.
     * No column has been renamed yet.
     */
    default List<String> obstacles(Connection connection, List<Reshaping> tables) throws SQLException {
        return List.of();
    }

    /** The definition of one of its views, as the engine keeps it; empty if there is no such view. */
    Optional<String> viewDefinition(Connection connection, String view) throws SQLException;

    /** The function by which a user's query would read a file or a folder, itself or through a view. It is not run. */
    default Optional<String> fileReader(Connection connection, String query) throws SQLException {
        return Optional.empty();
    }

    /** The statements that give a view or table its grants, comments and owner back, once it has been made anew. */
    default List<String> privileges(Connection connection, Reshaping relation) throws SQLException {
        return List.of();
    }

    /** Starts one build's changes to the star, on a connection with auto-commit off and no transaction open. */
    default Publication publish(Connection connection, long run) throws SQLException {
        return new InPlacePublication(connection);
    }

    /** Follows the creation of each of loadstar's tables, in the same transaction. A build that uses shadows calls it only for control tables. */
    default void created(Connection connection, String table) throws SQLException {}

    /** The bytes that it takes on disk. */
    long size() throws SQLException;

    /** An empty warehouse of this engine that touches nothing of this one's; an embedded one lives in the folder. */
    Scratch scratch(Path folder);

    /** The right to build, held until it is closed. */
    interface BuildLock extends AutoCloseable {
        /** How its holder works beside the live tables, if the engine cannot roll DDL back. Otherwise {@link #publish} serves. */
        default Optional<Shadowing> shadowing() {
            return Optional.empty();
        }

        @Override
        void close() throws SQLException;
    }

    /** A throwaway warehouse. Closing it removes whatever it left outside its folder. */
    interface Scratch extends AutoCloseable {
        /** One that leaves nothing outside its folder. */
        static Scratch inFolder(Warehouse warehouse) {
            return new Scratch() {
                @Override
                public Warehouse warehouse() {
                    return warehouse;
                }

                @Override
                public void close() {}
            };
        }

        /** A schema of its own on a server. Takes the statement that drops one, with {@code {}} for its name. */
        static Scratch inSchema(Function<String, Warehouse> named, String drop) {
            String name = "loadstar_scratch_" + UUID.randomUUID().toString().replace("-", "");
            Warehouse warehouse = named.apply(name);
            return new Scratch() {
                @Override
                public Warehouse warehouse() {
                    return warehouse;
                }

                @Override
                public void close() throws SQLException {
                    try (Connection connection = warehouse.connect(Access.WRITE)) {
                        Statements.execute(
                                connection, Sql.of(drop, Sql.name(name)).toString());
                    }
                }
            };
        }

        Warehouse warehouse();

        @Override
        void close() throws SQLException;
    }
}
