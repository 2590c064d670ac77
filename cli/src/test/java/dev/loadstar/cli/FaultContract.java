package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.ledger.Progress;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.support.Statements;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What every backend survives. After each fault the star is the old or the new one, and the next build mends all. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class FaultContract {
    static final String LAST_LOAD = "load fact_sale";

    /** The last query of the publication never ends. */
    static final String ENDLESS_MODEL = FaultSite.CHANGED_MODEL + """
          endless:
            sql: select count(*) as n from fact_sale a, fact_sale b, fact_sale c where a.amount + b.amount + c.amount > 3
            materialize: true
        """;

    private enum Phase {
        STAGING,
        MIGRATION,
        LOAD,
        PUBLICATION
    }

    private final String name;
    private Path folder;
    private FaultSite original;
    private List<RunningCommand.Line> steps;
    private int sites;
    Map<String, String> oldStar;
    Map<String, String> newStar;

    FaultContract(String backend) {
        name = backend;
    }

    /** Where a server's warehouses go. */
    Optional<String> url() {
        return Optional.empty();
    }

    @BeforeAll
    void buildUndisturbed(@TempDir Path temporary) throws IOException, SQLException {
        folder = temporary;
        Backend backend = ServiceLoader.load(Backend.class).stream()
                .map(ServiceLoader.Provider::get)
                .filter(found -> found.name().equals(name))
                .findFirst()
                .orElseThrow();
        original = FaultSite.published(backend, url(), folder.resolve("original"));
        oldStar = original.star();
        FaultSite site = site(FaultSite.CHANGED_MODEL);
        try (RunningCommand build = site.build()) {
            build.end().succeeded();
            steps = build.steps();
        }
        newStar = site.star();
        assertThat(newStar)
                .containsOnlyKeys("dim_customer", "dim_date", "dim_product", "fact_sale", "mart_by_city", "sale_flat");
        assertThat(newStar.get("fact_sale")).startsWith("11000 rows");
        assertThat(newStar.get("sale_flat")).isNotEqualTo(oldStar.get("sale_flat"));
    }

    FaultSite site(String model) throws IOException {
        return original.copyTo(folder.resolve("site" + ++sites)).deliver(model);
    }

    /** The star is one of those given, and the next build makes it what an undisturbed one does. */
    void recovers(FaultSite site, List<Map<String, String>> stars) throws IOException, SQLException {
        assertThat(site.star()).isIn(stars);
        mends(site);
    }

    /** What must hold after a kill inside the commit, until the next build. */
    void assertInterruptedCommit(FaultSite site) throws SQLException {
        assertThat(site.star()).isIn(oldStar, newStar);
    }

    private void mends(FaultSite site) throws IOException, SQLException {
        site.deliver(FaultSite.CHANGED_MODEL).target().loadstar().build();
        assertThat(site.star()).isEqualTo(newStar);
        assertThat(site.target()
                        .loadstar()
                        .sql("select run from loadstar_runs where status = 'running'")
                        .rows())
                .isEmpty();
    }

    private Phase phaseOf(int step) {
        String text = steps.get(step).step();
        if (text.startsWith("load stg_")) {
            return Phase.STAGING;
        }
        if (text.startsWith("migrate")) {
            return Phase.MIGRATION;
        }
        return text.equals("publish") || text.contains("mart_") ? Phase.PUBLICATION : Phase.LOAD;
    }

    @Test
    void killedAtAnyPoint() throws Exception {
        long seed = Long.getLong("seed", 1);
        Random random = new Random(seed);
        Map<String, Integer> hits = new TreeMap<>();
        for (int kill = 0; kill < Integer.getInteger("kills", 4); kill++) {
            Phase aim = Phase.valueOf(System.getProperty("phase", Phase.values()[kill % Phase.values().length].name()));
            int[] candidates = IntStream.range(1, steps.size())
                    .filter(step -> phaseOf(step) == aim)
                    .toArray();
            assertThat(candidates).as("the steps of %s in %s", aim, steps).isNotEmpty();
            int step = candidates[random.nextInt(candidates.length)];
            double share = random.nextDouble();
            FaultSite site = site(FaultSite.CHANGED_MODEL);
            int finished;
            try (RunningCommand build = site.build()) {
                build.await(steps.get(step - 1).step());
                TimeUnit.NANOSECONDS.sleep((long)
                        (share * (steps.get(step).nanos() - steps.get(step - 1).nanos())));
                build.kill();
                assertThat(build.end().exit()).isIn(137, 0);
                finished = build.steps().size();
            }
            boolean published = finished == steps.size();
            String hit = published
                    ? "AFTER_COMMIT"
                    : finished == steps.size() - 1
                            ? "COMMIT"
                            : phaseOf(finished).name();
            hits.merge(hit, 1, Integer::sum);
            System.out.printf(
                    "%s: kill %d of seed %d, aimed at '%s', hit %s%n",
                    name, kill, seed, steps.get(step).step(), hit);
            site.awaitUnlocked();
            if (finished == steps.size() - 1) {
                assertInterruptedCommit(site);
                mends(site);
            } else {
                recovers(site, List.of(published ? newStar : oldStar));
            }
        }
        System.out.println(name + ": kills by phase " + hits);
    }

    @Test
    void ctrlCDuringALongStatement() throws Exception {
        FaultSite site = site(ENDLESS_MODEL);
        try (RunningCommand build = site.build(Shell.untuned())) {
            build.await(LAST_LOAD);
            assertThatThrownBy(site.target().loadstar()::build)
                    .as("a second build")
                    .isInstanceOfSatisfying(
                            LoadstarException.class,
                            refused -> assertThat(refused.fault().exitCode()).isEqualTo(3));
            // Any moment must do; this one is inside the endless query unless the machine is very slow.
            Thread.sleep(700);
            build.interrupt("INT", 130);
        }
        assertThat(site.lastStatus()).isEqualTo("interrupted");
        recovers(site, List.of(oldStar));
    }

    @Test
    void cancelledFromJavaInABulkLoad() throws Exception {
        FaultSite site = site(FaultSite.CHANGED_MODEL);
        Cancellation cancellation = new Cancellation();
        Progress canceller = new Progress() {
            @Override
            public void advanced(long done, OptionalLong total, Measure measure) {
                if (done > 1000) {
                    cancellation.cancel();
                }
            }
        };
        assertThatThrownBy(() -> cancellation.run(site.target().loadstar().progress(canceller)::build))
                .isInstanceOf(CancellationException.class);
        assertThat(site.lastStatus()).isEqualTo("interrupted");
        recovers(site, List.of(oldStar));
    }

    @Test
    void aFileThatGrowsWhileItIsRead() throws Exception {
        FaultSite site = site(FaultSite.CHANGED_MODEL);
        Path file = site.target().project().resolve(FaultSite.FEBRUARY);
        try (RunningCommand build = site.build()) {
            for (int id = 100_000; build.isAlive(); id++) {
                Files.writeString(file, id + ",c1,1,2024-02-11,5,late\n", StandardOpenOption.APPEND);
                Thread.sleep(2);
            }
            build.end().failed(3, "feb.csv changed while it was being read");
        }
        recovers(site, List.of(oldStar));
    }

    @Test
    void twoBuildsAtOnce() throws Exception {
        FaultSite site = site(FaultSite.CHANGED_MODEL);
        List<Outcome> outcomes = new ArrayList<>();
        try (RunningCommand one = site.build();
                RunningCommand other = site.build()) {
            outcomes.addAll(List.of(one.end(), other.end()));
        }
        assertThat(outcomes).anyMatch(outcome -> outcome.exit() == 0);
        outcomes.stream().filter(outcome -> outcome.exit() != 0).forEach(outcome -> outcome.failed(3, "Another build"));
        recovers(site, List.of(newStar));
    }

    /** Makes a reader fail where it would wait. Empty for an engine that keeps readers out during a build. */
    Optional<String> impatience() {
        return Optional.empty();
    }

    /** Whether readers are spared waiting even for a migration. */
    boolean migratesUnderReaders() {
        return true;
    }

    @Test
    void aReaderQueriesThroughout() throws Exception {
        FaultSite site = site(migratesUnderReaders() ? FaultSite.CHANGED_MODEL : FaultSite.MODEL);
        Set<Map<String, String>> seen = impatience().isPresent() ? readBeside(site) : readAround(site);
        assertThat(seen).containsExactlyInAnyOrder(oldStar, site.star());
        recovers(site, List.of(migratesUnderReaders() ? newStar : site.star()));
    }

    /** One reader keeps a transaction open all along, so a request for a lock would hold up the other. */
    private Set<Map<String, String>> readBeside(FaultSite site) throws Exception {
        Set<Map<String, String>> seen = new HashSet<>();
        try (Connection slow = site.reader();
                Connection busy = site.reader()) {
            seen.add(site.star(slow));
            Statements.execute(busy, impatience().orElseThrow());
            busy.commit();
            try (RunningCommand build = site.build()) {
                for (boolean last = false; !last; ) {
                    last = !build.isAlive();
                    seen.add(site.star(busy));
                    busy.commit();
                }
                build.end().succeeded();
            }
            assertThat(site.star(slow)).isEqualTo(oldStar);
        }
        return seen;
    }

    /** It starts once the build has the warehouse, which it would otherwise keep from the build. */
    private Set<Map<String, String>> readAround(FaultSite site) throws Exception {
        Set<Map<String, String>> seen = new HashSet<>(Set.of(site.star()));
        try (RunningCommand build = site.build()) {
            build.await(steps.get(0).step());
            for (boolean last = false; !last; ) {
                last = !build.isAlive();
                try {
                    seen.add(site.star());
                } catch (Refusals.Busy refused) {
                    assertThat(last).as("refused after the build").isFalse();
                    Thread.sleep(20);
                }
            }
            build.end().succeeded();
        }
        return seen;
    }
}
