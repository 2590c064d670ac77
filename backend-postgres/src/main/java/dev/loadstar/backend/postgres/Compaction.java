package dev.loadstar.backend.postgres;

import dev.loadstar.backend.postgres.Partitions.Partition;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.sql.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Keeps each fact's partitions few, between builds: those that are empty are dropped, and small ones are merged. Each step
 * is a short transaction of its own that changes no row for any reader, so it does not matter if one is left out.
 */
record Compaction(Connection connection) {
    private static final Sql RUN = Sql.name(Table.RUN.name());

    /** With more than this many, a fact's smallest partitions are merged. */
    private static final int USUAL = 6;

    /** Dropping a partition of a fact with 12 roles takes about 60 locks. */
    private static final int MOST_IN_A_STEP = 32;

    /**
     * The facts that every snapshot sees as their last build left them. What is deleted in those is deleted for
     * everyone. Autovacuum has no user. A standby's oldest snapshot is in its slot, if it has one.
     */
    private static final String SETTLED = """
            select fact.relname from (select fact.oid, fact.relname, min(age(i.xmin)) as age\s""" + Partitions.OURS + """
              group by fact.oid, fact.relname having count(*) > cast(? as integer) or bool_or(part.relname ~ '_0$')) fact
            where not exists (
              select from (
                select backend_xmin from pg_stat_activity
                where pid <> pg_backend_pid() and usesysid is not null
                  and coalesce(datname, current_database()) = current_database()
                union all
                select slot.xmin from pg_replication_slots slot where slot.active) snapshot (oldest)
              where age(snapshot.oldest) >= least(fact.age, %s))
            """;

    /** A load that goes straight into a partition attaches none, and leaves only its record. */
    private static final String RECORDED =
            "(select min(age(t.xmin)) from loadstar_tables t where t.name = fact.relname)";

    /** A partition's list of runs must fit a row of the catalog, which takes about 800. */
    private static final int MOST_LISTED = 500;

    /** A step is left out where a user's work is in its way. */
    private static final Set<String> IN_THE_WAY = Set.of(
            Partitions.LOCK_NOT_AVAILABLE,
            "2BP01", // a view of a partition, or a foreign key to the fact
            "23503", // a foreign key that is NOT VALID, and that old rows break
            "23514"); // such a check

    /** The connection has auto-commit off, and no transaction that matters. */
    void run() throws SQLException {
        try {
            for (String fact : settled(1)) {
                // A subscriber has its own copies of the partitions.
                if (!new Replication(connection).publishes(fact)) {
                    step(() -> dropEmpty(fact));
                    step(() -> mergeSmall(fact));
                }
            }
        } finally {
            connection.rollback();
        }
    }

    /** Earlier releases left a partition for each build, until the server could no longer lock them all. */
    void heal() throws SQLException {
        try {
            for (String fact : settled(Partitions.MOST)) {
                for (List<Partition> all = byRun(fact); all.size() > Partitions.MOST; all = byRun(fact)) {
                    int count = Math.min(MOST_IN_A_STEP, all.size() - USUAL + 1);
                    int first = smallest(all, count);
                    List<Partition> neighbours = all.subList(first, first + count);
                    if (!step(() -> merge(fact, neighbours))) {
                        break;
                    }
                }
            }
        } finally {
            connection.rollback();
        }
    }

    private List<String> settled(int withMoreThan) throws SQLException {
        boolean recorded = Statements.any(connection, "select to_regclass('loadstar_tables')");
        return Statements.texts(
                connection, SETTLED.formatted(recorded ? RECORDED : "null"), Integer.toString(withMoreThan));
    }

    private interface Work {
        /** Whether there is something to commit. */
        boolean run() throws SQLException;
    }

    private boolean step(Work work) throws SQLException {
        try {
            boolean done = work.run();
            if (done) {
                Statements.execute(connection, "set local synchronous_commit = off");
                connection.commit();
            } else {
                connection.rollback();
            }
            return done;
        } catch (SQLException e) {
            connection.rollback();
            if (!IN_THE_WAY.contains(String.valueOf(e.getSQLState()))) {
                throw e;
            }
            return false;
        }
    }

    /** The newest stays even if empty: SETTLED reads from its attachment when the others' rows were deleted. */
    private boolean dropEmpty(String fact) throws SQLException {
        List<Partition> all = new Partitions(connection).of(fact);
        List<String> empty = new ArrayList<>();
        for (Partition partition : all.subList(0, Math.min(all.size() - 1, MOST_IN_A_STEP))) {
            if (!Statements.any(connection, "select 1 from " + Sql.quote(partition.name()) + " limit 1")) {
                empty.add(partition.name());
            }
        }
        return !empty.isEmpty() && drop(fact, empty, 1);
    }

    /** Merges the smallest two neighbours, and each next one that is no larger than those. So a row is seldom copied twice. */
    private boolean mergeSmall(String fact) throws SQLException {
        List<Partition> all = byRun(fact);
        if (all.get(0).takesEveryRun()) {
            // It takes every run, from a time when the fact was published, and so is in the way of new partitions.
            return merge(fact, all.subList(0, 1));
        }
        if (all.size() <= USUAL) {
            return false;
        }
        int first = smallest(all, 2);
        int end = first + 2;
        while (end - first < MOST_IN_A_STEP) {
            long taken = bytes(all.subList(first, end));
            if (end < all.size() && all.get(end).bytes() <= taken) {
                end++;
            } else if (first > 0 && all.get(first - 1).bytes() <= taken) {
                first--;
            } else {
                break;
            }
        }
        return merge(fact, all.subList(first, end));
    }

    private List<Partition> byRun(String fact) throws SQLException {
        return new Partitions(connection)
                .of(fact).stream()
                        .sorted(Comparator.comparingLong(
                                partition -> partition.run().orElse(0)))
                        .toList();
    }

    /** The index at which the smallest stretch of so many neighbours begins. */
    private static int smallest(List<Partition> all, int count) {
        return IntStream.rangeClosed(0, all.size() - count)
                .boxed()
                .min(Comparator.comparingLong(first -> bytes(all.subList(first, first + count))))
                .orElseThrow();
    }

    private static long bytes(List<Partition> partitions) {
        return partitions.stream().mapToLong(Partition::bytes).sum();
    }

    private boolean merge(String fact, List<Partition> neighbours) throws SQLException {
        Partitions partitions = new Partitions(connection);
        List<String> old = Lists.map(neighbours, Partition::name);
        Sql distinct = Sql.of("select distinct {} from ({}) t order by 1", RUN, Partitions.union(old, List.of(RUN)));
        List<Long> all = Lists.map(Statements.texts(connection, distinct.toString()), Long::valueOf);
        if (all.isEmpty()) {
            return drop(fact, old, IdleLock.FEWEST_TRIES);
        }
        // Of too many runs to list, every nth is kept. The rows of the others take the kept run before theirs.
        int stride = partitions.listsRuns(fact) ? (all.size() + MOST_LISTED - 1) / MOST_LISTED : 1;
        List<Long> runs = IntStream.iterate(0, i -> i < all.size(), i -> i + stride)
                .mapToObj(all::get)
                .toList();
        // The leading zero keeps it apart from the names of runs.
        String merged = partitions.name(fact, "0" + Statements.text(connection, "select txid_current()"));
        FrozenCopy.create(
                connection,
                merged,
                fact,
                old,
                column -> stride > 1 && column.equals(Table.RUN.name()) ? roundedDown(runs) : Sql.name(column));
        Statements.execute(connection, "analyze " + Sql.quote(merged));
        if (!drop(fact, old, IdleLock.FEWEST_TRIES)) {
            return false;
        }
        partitions.attach(fact, merged, runs);
        new Replication(connection).identifyRows(merged);
        return true;
    }

    private static Sql roundedDown(List<Long> runs) {
        return Sql.of("(cast(array[{runs}] as bigint[]))[width_bucket({run}, cast(array[{runs}] as bigint[]))]")
                .with("runs", Lists.map(runs, Sql::number))
                .with("run", RUN);
    }

    private boolean drop(String fact, List<String> partitions, int tries) throws SQLException {
        if (!new IdleLock(connection).lock(List.of(fact), tries)) {
            return false;
        }
        Statements.execute(connection, "drop table " + Sql.names(partitions));
        return true;
    }
}
