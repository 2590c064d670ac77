package dev.loadstar.backend.postgres;

import dev.loadstar.backend.postgres.Partitions.Partition;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.spi.support.InPlacePublication;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.sql.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Publishes in one transaction, and loads a fact as a new partition: attaching a full table proves its foreign keys
 * with one join each, where inserting under live keys probes once per row and key.
 *
 * <p>A reader picks its partitions when it plans a query, and its snapshot only when it runs it. A commit between the
 * two would show it the old partition with the rows deleted, and no other. So the commit goes through a moment when
 * nobody is using the refilled facts. If none comes, the rows move to a partition that every plan already has.
 */
final class PartitionPublication implements Publication {
    /** Up to this many members, a scan of the facts for each costs less than an index. */
    private static final int FEW_MEMBERS = 8;

    private static final int MOST_TRIES = 2000;

    /** About as many rows as can be moved in the time of one pause. */
    private static final int ROWS_PER_TRY = 400;

    private record Attached(Table fact, long rows) {}

    private final Connection connection;
    private final Partitions partitions;
    private final long run;
    private final InPlacePublication inPlace;
    private final Set<Table> unfilled = new LinkedHashSet<>();
    private final Set<String> underAnotherRun = new HashSet<>();
    private final List<Attached> attached = new ArrayList<>();

    PartitionPublication(Connection connection, long run) {
        this.connection = connection;
        this.partitions = new Partitions(connection);
        this.run = run;
        this.inPlace = new InPlacePublication(connection);
    }

    /** Deletes, because TRUNCATE and DETACH stop readers and show an older snapshot an empty table. */
    @Override
    public void delete(Table table, Optional<Sql> condition) throws SQLException {
        if (table.kind() == Table.Kind.DIMENSION && hasManyRows(table, condition)) {
            // Each deleted member is looked for in the facts, whose dead rows a scan would read every time.
            partitions.indexReferencesTo(table.name());
            Statements.execute(connection, "set local enable_seqscan = off");
            inPlace.delete(table, condition);
            Statements.execute(connection, "set local enable_seqscan to default");
            return;
        }
        inPlace.delete(table, condition);
        if (table.kind() == Table.Kind.FACT) {
            unfilled.add(table);
        }
    }

    private boolean hasManyRows(Table table, Optional<Sql> condition) throws SQLException {
        Sql query = Sql.of("select 1 from {table} where {condition} offset {few} limit 1")
                .with("table", table)
                .with("condition", condition.orElse(Sql.raw("true")))
                .with("few", FEW_MEMBERS);
        return !Statements.rows(connection, query).isEmpty();
    }

    @Override
    public long append(Table table, Sql select) throws SQLException {
        if (table.kind() != Table.Kind.FACT) {
            return inPlace.append(table, select);
        }
        unfilled.removeIf(emptied -> emptied.name().equals(table.name()));
        List<Partition> present = partitions.of(table.name());
        if (present.stream().anyMatch(Partition::takesEveryRun)) {
            return inPlace.append(table, select);
        }
        if (present.size() >= Partitions.MOST || new Replication(connection).publishes(table.name())) {
            return insert(table, select, present);
        }
        String part = partitions.name(table.name(), Long.toString(run));
        long rows = new PartitionFill(connection, table, part, run).from(select);
        partitions.attach(table.name(), part, List.of(run));
        attached.add(new Attached(table, rows));
        return rows;
    }

    /** For a fact that can have no new partition: it has enough, or its subscribers would lack the table. */
    private long insert(Table fact, Sql select, List<Partition> present) throws SQLException {
        if (present.isEmpty()) {
            String part = partitions.name(fact.name(), "0");
            Statements.update(
                    connection,
                    Sql.of("create table {} partition of {} default", Sql.name(part), Sql.table(fact.name())));
            new Replication(connection).identifyRows(part);
            return inPlace.append(fact, select);
        }
        underAnotherRun.add(fact.name());
        List<Sql> values = Lists.map(
                fact.columns(),
                column -> column.equals(Table.RUN) ? oldestRun(present) : Sql.column("loaded", column.name()));
        return inPlace.append(
                fact,
                Sql.of("select {values} from ({select}) loaded ({columns})")
                        .with("values", values)
                        .with("select", select)
                        .with("columns", Sql.names(fact.columnNames())));
    }

    @Override
    public boolean marksRun(Table fact) {
        return !underAnotherRun.contains(fact.name());
    }

    @Override
    public void commit() throws SQLException {
        for (Table fact : List.copyOf(unfilled)) {
            // An empty partition is attached, from which later builds tell when the rows were deleted.
            if (!partitions.of(fact.name()).isEmpty()) {
                append(
                        fact,
                        Sql.of("select {} from {} where false", Sql.names(fact.columnNames()), Sql.table(fact.name())));
            }
        }
        List<Attached> refilled = new ArrayList<>();
        for (Attached load : attached) {
            if (load.rows() > 0 && partitions.of(load.fact().name()).size() > 1) {
                refilled.add(load);
            }
        }
        new Statistics(connection).refresh();
        if (!refilled.isEmpty() && !awaitQuiet(refilled)) {
            for (Attached load : refilled) {
                moveToOldest(load);
            }
        }
        inPlace.commit();
    }

    /** Locks the facts until the commit, if their readers leave a gap sooner than the rows could be moved. */
    private boolean awaitQuiet(List<Attached> loads) throws SQLException {
        long rows = loads.stream().mapToLong(Attached::rows).sum();
        return new IdleLock(connection)
                .lock(
                        Lists.map(loads, load -> load.fact().name()),
                        Math.min(MOST_TRIES, IdleLock.FEWEST_TRIES + rows / ROWS_PER_TRY));
    }

    private static Sql oldestRun(List<Partition> present) {
        return Sql.number(present.get(0).run().orElseThrow());
    }

    /** The oldest partition was there before any plan that is still in use: dropping one takes the fact's lock too. */
    private void moveToOldest(Attached load) throws SQLException {
        String fact = load.fact().name();
        Statements.update(
                connection,
                Sql.of("update {fact} set {run} = {oldest} where {run} = {current}")
                        .with("fact", load.fact())
                        .with("run", Table.RUN)
                        .with("oldest", oldestRun(partitions.of(fact)))
                        .with("current", run));
    }

    @Override
    public void close() throws SQLException {
        inPlace.close();
    }
}
