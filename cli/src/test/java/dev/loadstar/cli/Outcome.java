package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.cli.output.Console;
import dev.loadstar.internal.base.text.Json;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.stream.Stream;

/** What a command printed, and how it ended. */
record Outcome(int exit, String out, String err) {
    /** Runs the command line in this JVM, with pipes for streams and an empty environment. */
    static Outcome of(Object... arguments) {
        return run(false, Map.of(), arguments);
    }

    static Outcome onTerminal(Map<String, String> environment, Object... arguments) {
        return run(true, environment, arguments);
    }

    static Outcome run(boolean terminal, Map<String, String> environment, Object... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = new Cli(
                        new Console(out, terminal, err, terminal, environment),
                        Stream.of(arguments).map(Object::toString).toList())
                .run();
        return new Outcome(exit, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    Outcome succeeded() {
        assertThat(exit).as("the exit code, after%n%s", err).isZero();
        return this;
    }

    Outcome failed(int code, String... phrases) {
        assertThat(exit).as("the exit code, after%n%s", err).isEqualTo(code);
        assertThat(err).contains("error: ").contains(phrases).doesNotContain("\tat ", "a bug in loadstar");
        return this;
    }

    /** Standard output, which must be one JSON object and nothing else. */
    Map<String, Object> json() {
        assertThat(out.lines()).hasSize(1);
        return Json.readObject(out);
    }
}
