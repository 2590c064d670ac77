package dev.loadstar.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeCommandTest {
    @Test
    void servesUntilItIsEnded(@TempDir Path folder) throws IOException, InterruptedException {
        Project shop = Project.copy("shop", folder, "duckdb");
        shop.run("build").succeeded();
        Path errors = folder.resolve("errors.txt");
        Process server = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "serve",
                        folder.toString(),
                        "--backend",
                        "duckdb",
                        "--port",
                        "0")
                .redirectError(errors.toFile())
                .start();
        try {
            String line = server.inputReader(UTF_8).readLine();
            assertThat(line).matches("Serving at http://127\\.0\\.0\\.1:\\d+/ until Ctrl-C\\.");
            URI address = URI.create(line.split(" ", -1)[2]);
            try (InputStream page = address.toURL().openStream()) {
                assertThat(new String(page.readAllBytes(), UTF_8)).contains("Explore");
            }
            // Another process can build, since the file is held only during a request.
            shop.run("build").succeeded();
            shop.run("serve", "--port", String.valueOf(address.getPort())).failed(3, "Choose another with --port");
        } finally {
            server.destroy();
        }
        server.waitFor();
        assertThat(errors).isEmptyFile();
    }

    @Test
    void refusesAtOnceWhatCannotBeServed(@TempDir Path folder) {
        Outcome.of("serve", folder, "--port", "70000").failed(2, "from 0 to 65535");
        Outcome.of("serve", folder, "--port", "0").failed(2, "loadstar.yaml");
    }
}
