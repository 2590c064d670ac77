package dev.loadstar.backend.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.Loadstar;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.Workbench;
import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;

/** A subscriber that was made from a dump of the definitions follows the builds. It has a server of its own, as a publication may take all tables. */
class ReplicationTest {
    private static final String MODEL = """
            name: shop
            sources:
              items: {path: items.csv, key: id, incremental: {watermark: v, deletes: follow}, bad_values: reject, columns: {v: integer}}
              sales: {path: in/*.csv, incremental: files, may_shrink: true, columns: {amount: integer}}
            dimensions:
              item: {from: items, key: id, columns: [id, v]}
            facts:
              sale: {grain: one row per sale, from: sales, dimensions: {item: {by: item, missing: unknown}}, columns: [amount]}
            metrics:
              revenue: {fact: sale, value: sum(amount)}
            queries:
              all: {metrics: [revenue], by: [item.id], materialize: true}
            """;

    private static PostgresServer server;

    @BeforeAll
    static void start() throws SQLException {
        server = PostgresServer.own();
        try (Connection admin = DriverManager.getConnection(server.address())) {
            // By default, a subscriber starts one worker in five seconds.
            Statements.execute(
                    admin, "alter system set wal_retrieve_retry_interval = '50ms'", "select pg_reload_conf()");
        }
    }

    @AfterAll
    static void stop() throws IOException {
        if (server != null) {
            server.stop();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            before | true  | for all tables                                                | fact_sale dim_item mart_all stg_items
            after  | false | for all tables                                                | fact_sale dim_item mart_all stg_sales
            fact   | false | for table fact_sale                                           | fact_sale
            root   | false | for table fact_sale with (publish_via_partition_root = true) | fact_sale
            """)
    void aSubscriberEndsWithTheSameStar(
            String name, boolean first, String publication, String tables, @TempDir Path folder)
            throws IOException, SQLException {
        try (Connection admin = DriverManager.getConnection(server.address())) {
            Statements.execute(admin, "create database star_" + name, "create database copy_" + name);
        }
        Files.writeString(folder.resolve("loadstar.yaml"), MODEL);
        Files.createDirectory(folder.resolve("in"));
        Loadstar loadstar = new Target(
                        new PostgresBackend(), folder, Optional.of(url("star_" + name)), Optional.empty())
                .loadstar();
        try (Connection star = DriverManager.getConnection(url("star_" + name));
                Connection copy = DriverManager.getConnection(url("copy_" + name))) {
            if (first) {
                Statements.execute(star, "create publication p " + publication);
            }
            deliver(loadstar, folder, 1, "a,1", "a,1");
            deliver(loadstar, folder, 2, "a,1", "a,2\nb,3");
            if (!first) {
                Statements.execute(star, "create publication p " + publication);
            }
            Statements.execute(star, "select pg_create_logical_replication_slot('" + name + "', 'pgoutput')");
            Statements.execute(
                    copy,
                    server.definitions("star_" + name),
                    "set search_path = public",
                    "create subscription s connection 'host=127.0.0.1 port=" + server.port()
                            + " user=postgres dbname=star_" + name
                            + "' publication p with (create_slot = false, slot_name = '" + name + "')");
            await(() -> Statements.texts(copy, "select 1 from pg_subscription_rel where srsubstate not in ('r', 's')")
                    .isEmpty());

            assertThat(deliver(loadstar, folder, 3, "a,1\nb,2\nc,x", "b,4")
                            .table("fact_sale")
                            .rows())
                    .isEqualTo(4);
            deliver(loadstar, folder, 1, "a,3\nb,2", "a,10\na,10");
            assertThat(deliver(loadstar, folder, 4, "a,3\nb,2", "b,100")
                            .table("fact_sale")
                            .rows())
                    .isEqualTo(6);

            assertThat(Statements.texts(star, "select sum(amount) from fact_sale"))
                    .containsExactly("129");
            for (String table : tables.split(" ", -1)) {
                String rows = "select cast(t as text) from " + table + " t order by 1";
                await(() -> Statements.texts(copy, rows).equals(Statements.texts(star, rows)));
            }
            if (first) {
                assertThat(Statements.texts(star, "select count(distinct _run) from fact_sale"))
                        .containsExactly("4");
                assertThatThrownBy(loadstar::profile).hasMessageContaining("the publication 'p'");
            }
            Statements.execute(copy, "drop subscription s");
        }
    }

    /** A standby that has a slot tells of its oldest snapshot there, and not in pg_stat_activity. */
    @Test
    void aPartitionStaysForAsLongAsAStandbysSnapshotCanNeedIt(@TempDir Path folder) throws SQLException {
        Target target = Target.fresh(new PostgresBackend(), folder, Optional.of(server.address()));
        try (Workbench session = new Workbench(target).createStar();
                Connection standby = DriverManager.getConnection(
                        server.address() + "&replication=true&preferQueryMode=simple&assumeMinServerVersion=9.4")) {
            session.publish(1);
            String position = session.texts("select lsn from pg_create_physical_replication_slot('standby', true)")
                    .get(0);
            int snapshot =
                    Integer.parseInt(session.texts("select txid_current()").get(0));
            CopyDual stream = standby.unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyDual("START_REPLICATION SLOT standby PHYSICAL " + position);
            // Hot standby feedback: the time, then the oldest transaction that is needed.
            byte[] feedback = ByteBuffer.allocate(25)
                    .put((byte) 'h')
                    .putLong(0)
                    .putInt(snapshot)
                    .array();
            stream.writeToCopy(feedback, 0, feedback.length);
            stream.flushCopy();
            await(() -> !session.texts("select xmin from pg_replication_slots where slot_name = 'standby'")
                    .isEmpty());

            session.publish(10);
            session.publish(20);

            assertThat(session.texts("select count(*) from pg_inherits where inhparent = 'fact_sale'::regclass"))
                    .containsExactly("3");
        }
    }

    private static Ledger deliver(Loadstar loadstar, Path folder, int file, String items, String sales)
            throws IOException {
        Files.writeString(folder.resolve("items.csv"), "id,v\n" + items + "\n");
        Files.writeString(folder.resolve("in/" + file + ".csv"), "item,amount\n" + sales + "\n");
        return loadstar.build();
    }

    private static String url(String database) {
        return server.address().replace("/postgres?", "/" + database + "?");
    }

    private interface Condition {
        boolean holds() throws SQLException;
    }

    private static void await(Condition condition) throws SQLException {
        Instant deadline = Instant.now().plusSeconds(90);
        while (!condition.holds()) {
            assertThat(Instant.now()).as("the subscriber has not caught up").isBefore(deadline);
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
        }
    }
}
