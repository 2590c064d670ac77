package dev.loadstar.tools.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.yaml.ModelReader;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.schedule.ScheduledRun;
import dev.loadstar.schedule.Scheduler;
import dev.loadstar.spi.backend.Refusals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** When builds start, on a clock that moves only when it is told to. */
class SchedulerTest implements Time {
    @TempDir
    Path folder;

    private Instant now = at("00:10");
    private Instant end = at("23:59");
    private String schedule = "{cron: '@hourly'}";
    private Runnable work = () -> {};
    private final Map<Instant, Runnable> events = new HashMap<>();
    private final List<String> log = new ArrayList<>();

    @Test
    void timesThatPassDuringABuildAreSkipped() {
        work = () -> now = now.plus(Duration.ofMinutes(150));
        assertThat(until("08:00")).containsExactly("01:00 ok", "04:00 ok", "07:00 ok");
    }

    @Test
    void aMachineThatSleptBuildsOnceWhenItWakes() {
        events.put(at("01:30"), () -> now = at("06:20"));
        assertThat(until("07:30")).containsExactly("01:00 ok", "06:20 ok", "07:00 ok");
    }

    @Test
    void aClockThatIsSetBackRepeatsNothing() {
        events.put(at("01:05"), () -> now = at("00:40"));
        assertThat(until("02:30")).containsExactly("01:00 ok", "02:00 ok");
    }

    @Test
    void aClockThatWasFarAheadDoesNotStallIt() {
        now = at("20:50");
        events.put(at("21:05"), () -> {
            now = at("00:40");
            end = at("01:30");
        });
        assertThat(until("23:00")).containsExactly("21:00 ok", "01:00 ok");
    }

    @Test
    void aBrokenEditFailsItsRunsAndIsReportedAndAGoodOneTakesEffect() throws IOException {
        String notify = "notify: {command: 'cat >> heard'}}";
        schedule = "{cron: '@hourly', " + notify;
        events.put(at("01:10"), () -> schedule = "{cron: [");
        events.put(at("02:10"), () -> schedule = "{cron: never, notfy: }");
        events.put(at("03:30"), () -> schedule = "{cron: '20 * * * *', " + notify);
        assertThat(until("05:30")).containsExactly("01:00 ok", "02:00 failed", "03:00 failed", "04:20 ok", "05:20 ok");
        assertThat(Files.readAllLines(folder.resolve("heard")))
                .extracting(line -> line.contains("has recovered"))
                .containsExactly(false, false, true);
    }

    @Test
    void onlyTheEnvironmentsFailuresAreRetriedAndEachWaitIsLonger() {
        schedule = "{retries: 8}";
        for (Fault fault : Fault.values()) {
            work = () -> {
                throw new LoadstarException(fault, "It failed.");
            };
            ScheduledRun run = scheduler().once();
            assertThat(run.exitCode()).isEqualTo(fault.exitCode());
            assertThat(run.attempts()).isEqualTo(fault == Fault.ENVIRONMENT ? 9 : 1);
        }
        assertThat(log)
                .containsExactly(
                        "00:10 failed",
                        "00:10 failed",
                        "5",
                        "10",
                        "20",
                        "40",
                        "80",
                        "160",
                        "300",
                        "300",
                        "00:10 failed");
    }

    @Test
    void aRetryThatSucceedsNotifiesNobody() {
        schedule = "{notify: {command: 'cat >> heard'}}";
        work = () -> {
            work = () -> {};
            throw new OutOfMemoryError();
        };
        assertThat(scheduler().once().attempts()).isEqualTo(2);
        assertThat(log).containsExactly("5", "00:10 ok");
        assertThat(folder.resolve("heard")).doesNotExist();
    }

    private List<String> until(String time) {
        end = at(time);
        assertThatExceptionOfType(CancellationException.class).isThrownBy(scheduler()::run);
        return log;
    }

    private Scheduler scheduler() {
        Job job = new Job(
                folder,
                System.getenv(),
                this::model,
                progress -> {
                    model().mistakes().failIfAny();
                    work.run();
                    return new Ledger("", "", Duration.ZERO, List.of(), List.of(), List.of());
                },
                () -> {
                    throw Refusals.notBuilt("nowhere");
                });
        Scheduler.Listener listener = new Scheduler.Listener() {
            @Override
            public void retrying(ScheduledRun attempt, Duration backoff) {
                log.add(Long.toString(backoff.toSeconds()));
            }

            @Override
            public void ended(ScheduledRun run) {
                log.add(run.started().withZoneSameInstant(ZoneOffset.UTC).toLocalTime() + " " + run.status());
            }
        };
        return new CronScheduler(job, folder.resolve("state"), listener, this);
    }

    private Model model() {
        return new ModelReader(Map.of(), Map.of(), List.of()).parse("name: shop\nschedule: " + schedule);
    }

    private static Instant at(String time) {
        return Instant.parse("2024-03-04T" + time + ":00Z");
    }

    @Override
    public Instant now() {
        return now;
    }

    @Override
    public void sleep(Duration duration) {
        now = now.plus(duration);
        Runnable event = events.remove(now);
        if (event != null) {
            event.run();
        }
        if (now.isAfter(end)) {
            throw new CancellationException();
        }
    }
}
