package dev.loadstar.spi.backend;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.sql.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;

/** One place where a star is kept: a file, or a schema on a server. It may also be {@link Embedded} or have {@link ExclusiveAccess}. */
public interface Warehouse {
    /** What a connection is for. */
    enum Access {
        /** The engine itself refuses writes, to files too, and a warehouse that is missing is not created. */
        READ,
        WRITE
    }

    /** Where it is, for a person, with no secret in it. */
    String description();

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

    /** Starts a build's transactions, on the connection that took the lock. */
    Transaction begin(Connection connection, BuildLock lock) throws SQLException;

    /** Whether a build may hold the lock, asked on a connection that reads. Asking must never cost a build the lock. */
    boolean isBuilding(Connection connection) throws SQLException;

    /** Whether these {@link #relations} show a star that is part old and part new, as a commit in steps can leave it. */
    default boolean isHalfPublished(Set<String> relations) {
        return false;
    }

    Loader loader();

    /** The names of its tables and views, whoever made them, as this engine would match a lower-case name. */
    Set<String> relations(Connection connection) throws SQLException;

    EngineCatalog catalog(Connection connection);

    /** The bytes that it takes on disk. */
    long size() throws SQLException;

    /** An empty warehouse of this engine that touches nothing of this one's; an embedded one lives in the folder. */
    Scratch scratch(Path folder);

    default Optional<Embedded> embedded() {
        return this instanceof Embedded file ? Optional.of(file) : Optional.empty();
    }

    default ExclusiveAccess exclusiveAccess() {
        return this instanceof ExclusiveAccess access ? access : ExclusiveAccess.NOT_NEEDED;
    }

    /** The right to build, held until it is closed. */
    interface BuildLock extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    /**
     * A throwaway warehouse.
     *
     * @param drop the statement that removes it, unless it goes with its folder
     */
    record Scratch(Warehouse warehouse, Optional<Sql> drop) implements AutoCloseable {
        public static Scratch inFolder(Warehouse warehouse) {
            return new Scratch(warehouse, Optional.empty());
        }

        /** A schema of its own on a server. Takes the statement that drops one, with {@code {}} for its name. */
        public static Scratch inSchema(Function<String, Warehouse> named, String drop) {
            String name = "loadstar_scratch_" + UUID.randomUUID().toString().replace("-", "");
            return new Scratch(named.apply(name), Optional.of(Sql.of(drop, Sql.name(name))));
        }

        @Override
        public void close() throws SQLException {
            if (drop.isPresent()) {
                try (Connection connection = warehouse.connect(Access.WRITE);
                        Statement statement = Cancellation.statement(connection)) {
                    statement.execute(drop.get().toString());
                }
            }
        }
    }
}
