package dev.loadstar.tools.schedule;

import dev.loadstar.failure.Cancellation;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A program that reads a notification on its standard input. Its standard error is ours. */
record NotifyCommand(List<String> words, Path folder, Map<String, String> environment, Duration timeout) {
    void run(String json) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(words)
                .directory(folder.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            // A notification is smaller than a pipe's buffer, so this never waits for the reader.
            try (OutputStream input = process.getOutputStream()) {
                input.write(json.getBytes(StandardCharsets.UTF_8));
            } catch (IOException unread) {
                // A command need not read its input; its exit code tells how it went.
            }
            CompletableFuture<Process> ended =
                    process.onExit().completeOnTimeout(process, timeout.toMillis(), TimeUnit.MILLISECONDS);
            Cancellation.abandonable(ended::join);
            if (process.isAlive()) {
                throw new IOException("it did not end within " + timeout.toSeconds() + " s, and was killed");
            }
            if (process.exitValue() != 0) {
                throw new IOException("it exited with " + process.exitValue());
            }
        } finally {
            if (process.isAlive()) {
                List<ProcessHandle> children = process.descendants().toList();
                process.destroyForcibly();
                children.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }
}
