package dev.loadstar.backend.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.shadow.ShadowEngine;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.testkit.BackendContract;
import dev.loadstar.testkit.InterruptedSwitch;
import dev.loadstar.testkit.Target;
import dev.loadstar.testkit.Workbench;
import dev.loadstar.testkit.server.ProvidedServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The part of the contract that is quick enough to run on every change, and what only this backend does. */
@Tag("servers")
class TrinoSwitchTest {
    @TempDir
    Path folder;

    private Target target() {
        return Target.fresh(new TrinoBackend(), folder, Optional.of(ProvidedServer.TRINO.url()));
    }

    @Test
    void buildsAStarWithHistory() throws Exception {
        BackendContract.runCase("backend/short-tour", target());
    }

    @Test
    @Tag("exhaustive")
    void membersStayUntilTheFactsHaveMoved() throws SQLException {
        assertThat(new InterruptedSwitch(target(), false, false).check()).containsExactly("3", "30");
    }

    @Test
    @Tag("exhaustive")
    void factsAreEmptyWhileKeysChangeTheirMembers() throws SQLException {
        assertThat(new InterruptedSwitch(target(), true, true).check()).containsExactly("0", "3", "30");
    }

    @Test
    void aClaimFromElsewhereStandsUntilItLapses() throws SQLException {
        Target target = target();
        new Workbench(target).close();
        try (Connection connection = target.warehouse().connect(Warehouse.Access.WRITE)) {
            long now =
                    Claim.Listing.of(connection, target.schema().orElseThrow()).now();
            Claim standing = new Claim("0123456789abcdef", now + 600);
            Statements.execute(connection, "create view " + standing.view() + " as select 1 as building");
            assertThat(target.warehouse().isBuilding(connection)).isTrue();
            assertThatThrownBy(() -> target.warehouse().lock(connection)).hasMessageContaining("Another build");

            Statements.execute(
                    connection,
                    "alter view " + standing.view() + " rename to " + new Claim(standing.token(), now - 1).view());
            assertThat(target.warehouse().isBuilding(connection)).isFalse();
            target.warehouse().lock(connection).close();
            assertThat(Statements.texts(connection, "show tables")).isEmpty();
        }
    }

    @Test
    @Tag("exhaustive")
    void aBuildThatHasLostItsClaimSwitchesNothing() throws Exception {
        Target target = target();
        try (Workbench slow = new Workbench(target)) {
            slow.createStar().publish(1, 2);
            Publication publication = slow.begin();
            slow.replace(publication, 10, 20);
            for (Claim claim : Claim.Listing.of(
                            slow.connection(), target.schema().orElseThrow())
                    .claims()) {
                slow.execute("drop view " + claim.view());
            }
            // A claim is trusted for half of its term, since nobody may take it before the end.
            Thread.sleep(31_000);
            assertThatThrownBy(publication::commit).hasMessageContaining("cannot extend its lock");
            assertThatThrownBy(publication::close).hasMessageContaining("cannot extend its lock");
            assertThat(slow.texts(Workbench.TOTAL)).containsExactly("3");
        }
    }

    @Test
    void aStatementThatALostClientLeftIsStopped() throws SQLException {
        Target target = target();
        try (Connection lost = target.warehouse().connect(Warehouse.Access.WRITE);
                Connection next = target.warehouse().connect(Warehouse.Access.WRITE);
                Warehouse.BuildLock lock = target.warehouse().lock(next);
                Statement statement = lost.createStatement()) {
            ShadowEngine engine = ((Lease) lock).shadowEngine();
            String numbers = "unnest(sequence(1, 10000))";
            ResultSet unread = statement.executeQuery(
                    engine.marked("select a.n + b.n from " + numbers + " a (n), " + numbers + " b (n)"));
            engine.stopMoves();
            assertThatThrownBy(() -> {
                        while (unread.next()) {
                            unread.getLong(1);
                        }
                    })
                    .hasMessageContaining("Its build was interrupted");
        }
    }

    @Test
    void ofTwoThatStartTogetherOneBuilds() throws Exception {
        Target target = target();
        new Workbench(target).close();
        try (Connection one = target.warehouse().connect(Warehouse.Access.WRITE);
                Connection other = target.warehouse().connect(Warehouse.Access.WRITE)) {
            CompletableFuture<Optional<Warehouse.BuildLock>> rival =
                    CompletableFuture.supplyAsync(() -> tryLock(target, other));
            List<Warehouse.BuildLock> held = Stream.concat(tryLock(target, one).stream(), rival.get().stream())
                    .toList();
            assertThat(held).hasSize(1);
            held.get(0).close();
        }
    }

    private static Optional<Warehouse.BuildLock> tryLock(Target target, Connection connection) {
        try {
            return Optional.of(target.warehouse().lock(connection));
        } catch (LoadstarException refused) {
            assertThat(refused).hasMessageContaining("Another build");
            return Optional.empty();
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
    }
}
