package dev.loadstar.backend.trino;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.shadow.ShadowEngine;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.Statements;
import java.security.SecureRandom;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * The build lock, for an engine that has none: a {@link Claim} that a thread keeps extending. A build makes its claim
 * and then looks for others, so of two that start together at least one sees the other.
 */
final class Lease implements Warehouse.BuildLock {
    private static final Duration TERM = Duration.ofSeconds(60);
    private static final Duration BETWEEN_RENEWALS = Duration.ofSeconds(15);
    private static final Duration BETWEEN_LOOKS = Duration.ofMillis(200);

    /** How often to look whether a rival has stepped back. */
    private static final int MOST_ATTEMPTS = 25;

    private static final int MOST_STOPS = 4;

    /** A statement is listed as failed as soon as it is stopped, while its commit may be under way. */
    private static final Duration AFTER_STOP = Duration.ofSeconds(3);

    private final TrinoWarehouse warehouse;
    private final Connection connection;
    private final String schema;
    private final ScheduledExecutorService renewer = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "loadstar-lease");
        thread.setDaemon(true);
        return thread;
    });
    private Claim claim;

    /** When the claim was made or last renewed. */
    private Moment renewed;

    /** A time by both of this machine's clocks, since one can be set back, and the other stops while the machine sleeps. */
    private record Moment(Instant time, long nanos) {
        static Moment now() {
            return new Moment(Instant.now(), System.nanoTime());
        }

        Duration age() {
            return Collections.max(
                    List.of(Duration.between(time, Instant.now()), Duration.ofNanos(System.nanoTime() - nanos)));
        }
    }

    private Lease(TrinoWarehouse warehouse, Connection connection, Claim claim, Moment renewed) {
        this.warehouse = warehouse;
        this.connection = connection;
        this.claim = claim;
        this.renewed = renewed;
        schema = warehouse.schemaName();
    }

    static Lease take(TrinoWarehouse warehouse, Connection connection) throws SQLException {
        Moment asked = Moment.now();
        Claim.Listing before = Claim.Listing.of(connection, warehouse.schemaName());
        if (!before.standing().isEmpty()) {
            throw refusal(warehouse);
        }
        // Even IF NOT EXISTS needs the right to create schemas, which the owner of one may lack.
        if (!before.schemaExists()) {
            Statements.execute(connection, "create schema if not exists " + Sql.quote(warehouse.schemaName()));
        }
        String token = HexFormat.of().toHexDigits(new SecureRandom().nextLong());
        Lease lease = new Lease(warehouse, connection, new Claim(token, before.now() + TERM.toSeconds()), asked);
        ProcessLock.acquire(token);
        return Statements.setUp(lease, Lease::contend);
    }

    private static LoadstarException refusal(TrinoWarehouse warehouse) {
        return Fault.ENVIRONMENT.failure(
                Refusals.building(warehouse.description()).getMessage()
                        + " The lock of one that was killed on another machine lapses within " + TERM.toSeconds()
                        + " seconds.");
    }

    private synchronized void contend() throws SQLException {
        try {
            Statements.execute(connection, "create view " + Sql.quote(claim.view()) + " as select 1 as building");
        } catch (SQLException e) {
            throw new SQLException(
                    "The build lock is a view, so this user must be able to create one there, and the catalog to keep it. "
                            + e.getMessage(),
                    e);
        }
        for (int attempt = 1; ; attempt++) {
            Claim.Listing listing = Claim.Listing.of(connection, schema);
            List<String> rivals = listing.standing().stream()
                    .map(Claim::token)
                    .filter(token -> !token.equals(claim.token()))
                    .toList();
            if (rivals.isEmpty()) {
                for (Claim lapsed : listing.claims()) {
                    if (!lapsed.token().equals(claim.token())) {
                        takeOver(lapsed);
                    }
                }
                break;
            }
            // If two see each other, the one with the greater token steps back.
            if (attempt == MOST_ATTEMPTS || rivals.stream().anyMatch(token -> token.compareTo(claim.token()) < 0)) {
                throw refusal(warehouse);
            }
            LockSupport.parkNanos(BETWEEN_LOOKS.toNanos());
        }
        long period = BETWEEN_RENEWALS.toMillis();
        Future<?> unused = renewer.scheduleWithFixedDelay(this::tryToRenew, period, period, TimeUnit.MILLISECONDS);
    }

    private void takeOver(Claim lapsed) throws SQLException {
        stopSwitch();
        // This fails if its build was only slow, and has extended it since.
        Statements.execute(connection, "drop view " + Sql.quote(lapsed.view()));
        ProcessLock.release(lapsed.token(), true);
    }

    /**
     * The cluster goes on with a lost client's statement, and holds it open for minutes if nobody fetches its result. It must
     * not reach a live table or the journal later.
     */
    void stopSwitch() throws SQLException {
        String running =
                "select query_id from system.runtime.queries where state not in ('FINISHED', 'FAILED') and starts_with(query, ?)";
        Optional<SQLException> refused = Optional.empty();
        for (int attempt = 1; attempt < MOST_STOPS; attempt++) {
            List<String> left = Statements.texts(connection, running, mark());
            if (left.isEmpty()) {
                return;
            }
            for (String query : left) {
                try {
                    Statements.execute(
                            connection,
                            "call system.runtime.kill_query('" + query + "', 'Its build was interrupted.')");
                } catch (SQLException e) {
                    // It may just have ended by itself.
                    refused = Optional.of(e);
                }
            }
            LockSupport.parkNanos(AFTER_STOP.toNanos());
        }
        throw new SQLException(
                "A statement of an interrupted build is still running, and cannot be stopped. Try again when it has ended. "
                        + refused.map(SQLException::getMessage).orElse(""));
    }

    /** What each statement of a switch starts with, so that the next build can find one that is still running. */
    String mark() {
        return "/* loadstar switch "
                + Fingerprint.of(warehouse.url().catalog() + "." + schema).substring(0, 16) + " */ ";
    }

    private synchronized void tryToRenew() {
        if (!renewer.isShutdown()) {
            try {
                renew();
            } catch (SQLException | LoadstarException ignored) {
                // It is tried again, and nothing is switched on a claim that may have lapsed.
            }
        }
    }

    private void renew() throws SQLException {
        Moment asked = Moment.now();
        try (Connection own = warehouse.connect(Warehouse.Access.WRITE);
                Statement statement = own.createStatement()) {
            Claim extended = new Claim(claim.token(), Claim.now(own) + TERM.toSeconds());
            statement.execute("alter view " + Sql.quote(claim.view()) + " rename to " + Sql.quote(extended.view()));
            claim = extended;
        }
        renewed = asked;
    }

    /** Fails unless the claim is sure to stand for a good while yet. */
    synchronized void confirm() throws SQLException {
        if (renewed.age().compareTo(TERM.dividedBy(2)) > 0) {
            try {
                renew();
            } catch (SQLException e) {
                throw new SQLException(
                        "This build cannot extend its lock, which another may have taken, so it stops here. "
                                + e.getMessage(),
                        e);
            }
        }
    }

    ShadowEngine shadowEngine() {
        return new TrinoShadowEngine(
                new TrinoCatalog(connection, warehouse.url().catalog(), schema), this);
    }

    @Override
    public synchronized void close() throws SQLException {
        renewer.shutdown();
        boolean withdrawn = false;
        try (Statement statement = connection.createStatement()) {
            statement.execute("drop view if exists " + Sql.quote(claim.view()));
            withdrawn = true;
        } finally {
            ProcessLock.release(claim.token(), withdrawn);
        }
    }
}
