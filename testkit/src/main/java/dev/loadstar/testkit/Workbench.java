package dev.loadstar.testkit;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.spi.backend.PublishedTables;
import dev.loadstar.spi.backend.Transaction;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.backend.Warehouse.Access;
import dev.loadstar.spi.backend.Warehouse.BuildLock;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A locked, writing connection, with a star of one dimension and one fact for tests below the level of a model. */
public final class Workbench implements AutoCloseable {
    public static final Table DIMENSION = new Table(
            "dim_item",
            Table.Kind.DIMENSION,
            List.of(new Column("item_key", Type.INTEGER)),
            List.of("item_key"),
            List.of(),
            List.of());
    public static final Table FACT = new Table(
            "fact_sale",
            Table.Kind.FACT,
            List.of(new Column("item_key", Type.INTEGER), Table.RUN),
            List.of(),
            List.of(),
            List.of(new Table.ForeignKey("item_key", DIMENSION.name(), "item_key")));

    /** Tells one published star from another: the sum of the keys of those facts that have a member. */
    public static final String TOTAL =
            "select coalesce(sum(f.item_key), 0) from fact_sale f join dim_item d on d.item_key = f.item_key";

    private final Backend backend;
    private final Warehouse warehouse;
    private final Connection connection;
    private final BuildLock lock;
    private @Nullable Transaction transaction;
    private long run;

    public Workbench(Target target) throws SQLException {
        this(target, target.warehouse().connect(Access.WRITE));
    }

    Workbench(Target target, Connection connection) throws SQLException {
        backend = target.backend();
        warehouse = target.warehouse();
        this.connection = connection;
        lock = warehouse.lock(connection);
    }

    public Connection connection() {
        return connection;
    }

    public void execute(String... statements) throws SQLException {
        Statements.execute(connection, statements);
    }

    public List<String> texts(String query) throws SQLException {
        return Statements.texts(connection, query);
    }

    public Workbench createStar() throws SQLException {
        Dialect dialect = backend.dialect();
        String key = "item_key " + dialect.columnType(Type.INTEGER) + " not null";
        boolean declared = backend.capabilities().declaresKeys();
        execute(
                "create table dim_item (" + key + (declared ? " primary key) " : ") ")
                        + dialect.tableOptions(DIMENSION),
                "create table fact_sale (" + key + (declared ? " references dim_item" : "") + ", _run "
                        + dialect.columnType(Type.INTEGER) + " not null) " + dialect.tableOptions(FACT));
        return this;
    }

    /** The transaction that a build would have. Until this is called, each statement commits. */
    public Transaction transaction() throws SQLException {
        if (transaction == null) {
            transaction = warehouse.begin(connection, lock);
        }
        return transaction;
    }

    /** Rolls back what is not committed, after which each statement commits again. */
    public void endTransaction() throws SQLException {
        transaction().close();
        transaction = null;
    }

    /** A query's first column as the transaction sees it. */
    public List<String> uncommitted(String query) throws SQLException {
        return texts(transaction().redirect(query));
    }

    /** Starts the next run's publication. */
    public Publication begin() throws SQLException {
        return transaction().publish(++run, new PublishedTables(List.of(DIMENSION, FACT), Set.of()));
    }

    /** Replaces the members, and gives each one fact. */
    public void replace(Publication publication, long... keys) throws SQLException {
        publication.delete(FACT, Optional.empty());
        publication.delete(DIMENSION, Optional.empty());
        List<List<Sql>> members =
                LongStream.of(keys).mapToObj(key -> List.of(Sql.number(key))).toList();
        publication.append(DIMENSION, backend.dialect().rows(List.of("item_key"), members));
        publication.append(FACT, Sql.of("select item_key, {} from {}", Sql.number(run), Sql.table(DIMENSION.name())));
    }

    public void publish(long... keys) throws SQLException {
        try (Publication publication = begin()) {
            replace(publication, keys);
            publication.commit();
        }
        endTransaction();
    }

    @Override
    public void close() throws SQLException {
        try (connection;
                lock) {
            connection.setAutoCommit(true);
        }
    }
}
