package dev.loadstar.backend.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.spi.backend.Warehouse.Access;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.Workbench;
import dev.loadstar.testkit.server.PostgresServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PartitionPublicationTest {
    private static final String PARTITIONS = "select count(*) from pg_inherits where inhparent = 'fact_sale'::regclass";

    private Target target;
    private Workbench session;

    @BeforeEach
    void publishOnce(@TempDir Path folder) throws SQLException {
        target = Target.fresh(new PostgresBackend(), folder, Optional.of(PostgresServer.url()));
        session = new Workbench(target).createStar();
        session.publish(1, 2);
    }

    @AfterEach
    void close() throws SQLException {
        if (session != null) {
            session.close();
        }
    }

    @Test
    void refusesAnOrphan() throws SQLException {
        try (Publication publication = session.begin()) {
            assertThatThrownBy(() -> publication.append(Workbench.FACT, Sql.of("values (99, 2)")))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("23503"));
        }
    }

    @Test
    void keepsAPartitionForAsLongAsASnapshotCanNeedIt() throws SQLException {
        try (Connection reader = target.warehouse().connect(Access.READ)) {
            reader.setAutoCommit(false);
            // This takes a snapshot, but no lock on the fact.
            Statements.texts(reader, "select 1");
            session.publish(10);
            session.publish(20);
            assertThat(Statements.texts(reader, Workbench.TOTAL)).containsExactly("3");
            reader.commit();
        }
        assertThat(session.texts(PARTITIONS)).containsExactly("3");
        session.publish(30);
        assertThat(session.texts(PARTITIONS)).containsExactly("2");
        assertThat(session.texts(Workbench.TOTAL)).containsExactly("30");
    }

    @Test
    void aPlanMadeBeforeABuildFindsTheNewRows() throws SQLException {
        try (Connection reader = target.warehouse().connect(Access.WRITE)) {
            Statements.execute(reader, "prepare total as " + Workbench.TOTAL, "begin isolation level read committed");
            assertThat(Statements.texts(reader, "execute total")).containsExactly("3");
            for (long key = 10; key <= 20; key += 10) {
                session.publish(key);
                assertThat(Statements.texts(reader, "execute total")).containsExactly(Long.toString(key));
            }
        }
        session.publish(30);
        assertThat(session.texts("select _run from fact_sale")).containsExactly("4");
    }

    @Test
    void aBusyReaderNeverSeesAnEmptyStar() throws SQLException {
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Set<String>> seen = CompletableFuture.supplyAsync(() -> {
            Set<String> totals = new TreeSet<>();
            try (Connection reader = target.warehouse().connect(Access.WRITE)) {
                for (int i = 0; i == 0 || !done.get(); i++) {
                    totals.addAll(Statements.texts(reader, Workbench.TOTAL + " -- planned anew " + i));
                }
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
            return totals;
        });
        try {
            for (int i = 0; i < 30; i++) {
                session.publish(-i, i + 3);
            }
        } finally {
            done.set(true);
        }
        assertThat(seen.join()).containsExactly("3");
    }

    @Test
    void smallLoadsAreMergedAndKeepTheirRunsEvenForAnOlderSnapshot() throws SQLException {
        session.execute("create index on fact_sale (item_key)");
        try (Connection reader = target.warehouse().connect(Access.READ)) {
            reader.setAutoCommit(false);
            for (long run = 2; run <= 30; run++) {
                // This takes a snapshot, but no lock on the fact.
                Statements.texts(reader, "select 1");
                add(run);
                assertThat(Statements.texts(reader, "select count(*) from fact_sale"))
                        .containsExactly(Long.toString(run));
                reader.commit();
                assertThat(Long.parseLong(session.texts(PARTITIONS).get(0))).isLessThanOrEqualTo(7);
            }
        }
        assertThat(session.texts("select count(distinct _run) from fact_sale")).containsExactly("30");
        assertThat(session.texts("select reltuples from pg_class where oid = 'fact_sale'::regclass"))
                .containsExactly("31");
    }

    @Test
    void aSnapshotThatNeverEndsStopsTheMergingButNotTheBound() throws SQLException {
        try (Connection reader = target.warehouse().connect(Access.READ)) {
            reader.setAutoCommit(false);
            Statements.texts(reader, "select 1");
            for (long run = 2; run <= 20; run++) {
                add(run);
            }
            assertThat(Statements.texts(reader, Workbench.TOTAL)).containsExactly("3");
        }
        assertThat(session.texts(PARTITIONS)).containsExactly(Integer.toString(Partitions.MOST));
        assertThat(session.texts(Workbench.TOTAL)).containsExactly("22");
    }

    @Test
    void theManyPartitionsOfAnEarlierReleaseAreMergedBeforeABuildBegins() throws SQLException {
        session.execute("""
        drop table fact_sale;
        create table fact_sale (item_key bigint not null references dim_item, _run bigint not null) partition by list (_run);
        do $$ begin for part in 1..150 loop
          execute format('create table loadstar_part_%s_%s partition of fact_sale for values in (%s)', 'fact_sale'::regclass::oid, part * 100,
            (select string_agg(cast(part * 100 + n as text), ', ') from generate_series(0, 39) n));
          insert into fact_sale select 1, part * 100 + n from generate_series(0, 39) n where part % 3 > 0;
        end loop; end $$""");
        session.close();

        session = new Workbench(target);

        assertThat(Long.parseLong(session.texts(PARTITIONS).get(0))).isLessThanOrEqualTo(Partitions.MOST);
        add(1);
        assertThat(session.texts(Workbench.TOTAL)).containsExactly("4001");
    }

    @Test
    void aMergeKeepsWhatAUserWritesMeanwhile() throws SQLException {
        session.execute("alter table fact_sale add note text");
        for (long run = 2; run <= 7; run++) {
            add(run);
        }
        String awaitsGap = "select 1 from pg_stat_activity where query like '%pg_locks%' and pid = "
                + session.texts("select pg_backend_pid()").get(0);
        try (Connection user = target.warehouse().connect(Access.WRITE)) {
            Statements.execute(user, "begin", "update fact_sale set note = 'seen'");
            CompletableFuture<Void> merging = CompletableFuture.runAsync(() -> {
                try {
                    session.begin().close();
                } catch (SQLException e) {
                    throw new IllegalStateException(e);
                }
            });
            while (!merging.isDone() && Statements.texts(user, awaitsGap).isEmpty()) {
                Statements.execute(user, "select pg_stat_clear_snapshot()");
            }
            Statements.execute(user, "commit");
            merging.join();
        }
        assertThat(session.texts("select count(note) from fact_sale")).containsExactly("8");
    }

    @Test
    void aCheckThatOnlyNewRowsMeetStopsTheMergingButNotTheBuilds() throws SQLException {
        for (long run = 2; run <= 7; run++) {
            add(run);
        }
        session.execute("alter table fact_sale add check (_run > 7) not valid");
        add(8);
        assertThat(session.texts(Workbench.TOTAL)).containsExactly("10");
    }

    @Test
    void aScriptMayFillAPartitionedTableThatIsNamedLikeOurs() throws SQLException {
        session.execute(
                "create table mart_own (n bigint) partition by list (n)",
                "create table mart_own_rest partition of mart_own default");
        try (Publication publication = session.begin()) {
            session.execute("insert into mart_own values (1)");
            publication.commit();
        }
        assertThat(session.texts("select n from mart_own")).containsExactly("1");
    }

    private void add(long run) throws SQLException {
        try (Publication publication = session.begin()) {
            publication.append(Workbench.FACT, Sql.of("select 1, {}", Sql.number(run)));
            publication.commit();
        }
        session.endTransaction();
    }

    @Test
    void grantsOnAFactCoverItsNewPartitions() throws SQLException {
        session.execute(
                "create role analyst",
                "grant usage on schema " + target.schema().orElseThrow() + " to analyst",
                "grant select on fact_sale to analyst");
        session.publish(7);
        session.execute("set role analyst");
        assertThat(session.texts("select item_key from fact_sale")).containsExactly("7");
    }

    @Test
    void deletingManyMembersDoesNotScanTheFactForEach() throws SQLException {
        session.publish(LongStream.range(0, 2000).toArray());
        try (Publication publication = session.begin()) {
            publication.delete(Workbench.FACT, Optional.empty());
            String scans = "select sum(seq_scan) from pg_stat_xact_user_tables where relname like 'loadstar_part%'";
            long before = Long.parseLong(session.texts(scans).get(0));
            publication.delete(Workbench.DIMENSION, Optional.empty());
            assertThat(Long.parseLong(session.texts(scans).get(0)) - before).isLessThan(10);
        }
    }
}
