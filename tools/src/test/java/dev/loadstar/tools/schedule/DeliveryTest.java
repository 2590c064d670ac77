package dev.loadstar.tools.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.schedule.ScheduledRun;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeliveryTest {
    private static final Duration SHORT = Duration.ofMillis(100);

    @Test
    void aWebhookThatNeverAnswersIsGivenUp() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Webhook webhook = new Webhook(URI.create("http://127.0.0.1:" + silent.getLocalPort() + "/hunter2"), SHORT);
            assertThatIOException().isThrownBy(() -> webhook.post("{}")).withMessageContaining("did not answer");
        }
    }

    @Test
    void aCommandThatNeverEndsIsKilled(@TempDir Path folder) {
        NotifyCommand command = new NotifyCommand(List.of("sleep", "600"), folder, System.getenv(), SHORT);
        assertThatIOException().isThrownBy(() -> command.run("{}")).withMessageContaining("was killed");
        ProcessHandle.current()
                .children()
                .filter(child -> child.info().commandLine().orElse("").endsWith("sleep 600"))
                .forEach(child -> assertThat(child.onExit()).succeedsWithin(Duration.ofMinutes(1)));
    }

    @Test
    void usersTextBecomesNoMentionAndNoMarkup() {
        ScheduledRun run = new ScheduledRun(
                ZonedDateTime.parse("2024-03-04T02:30Z"),
                Duration.ZERO,
                1,
                Optional.of(7L),
                Optional.of("run `<!channel>`.sql"),
                Optional.empty(),
                Optional.of(Fault.DATA.failure("ann@example.com")));
        assertThat(Json.write(new Notification("@channel", run).fields()))
                .contains("loadstar runs 7")
                .doesNotContain("channel", "@", "<");
    }
}
