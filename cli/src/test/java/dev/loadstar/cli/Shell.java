package dev.loadstar.cli;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a user's command lines for real, in a folder, with the unpacked distribution's {@code bin/} on the path. */
record Shell(Path folder) {
    static final String VERSION = System.getProperty("loadstar.version");

    private static @Nullable Path installed;

    /** The distribution, unpacked once, under a name with a space in it. */
    static synchronized Path installed() throws IOException {
        if (installed == null) {
            Path parent = Path.of("target", "unpacked here").toAbsolutePath();
            run(
                            Path.of("target"),
                            "rm -rf 'unpacked here' && mkdir 'unpacked here' && tar -xzf loadstar-" + VERSION
                                    + ".tar.gz -C 'unpacked here'",
                            "")
                    .succeeded();
            installed = parent.resolve("loadstar-" + VERSION);
        }
        return installed;
    }

    /** {@code $INSTALLED} is the distribution and {@code $CHECKOUT} is the checkout. */
    Outcome run(String script) throws IOException {
        return run(folder, script, installed().toString());
    }

    private static Outcome run(Path folder, String script, String distribution) throws IOException {
        Path out = Files.createTempFile("loadstar-", ".out");
        Path err = Files.createTempFile("loadstar-", ".err");
        ProcessBuilder builder = new ProcessBuilder("bash", "-o", "pipefail", "-s")
                .directory(folder.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().removeIf(name -> name.startsWith("LOADSTAR_") || name.matches(".*JAVA_(TOOL_)?OPTIONS"));
        environment.put("PATH", distribution + "/bin:" + environment.get("PATH"));
        environment.put("INSTALLED", distribution);
        environment.put("CHECKOUT", Project.ROOT.toString());
        Process process = builder.start();
        try {
            // As an argument, the script would be encoded by this JVM's locale.
            process.getOutputStream().write(("{\n" + script + "\n} </dev/null\n").getBytes(StandardCharsets.UTF_8));
            process.getOutputStream().close();
            int exit = process.onExit().orTimeout(10, TimeUnit.MINUTES).join().exitValue();
            return new Outcome(exit, Files.readString(out), Files.readString(err));
        } finally {
            process.destroy();
            Files.delete(out);
            Files.delete(err);
        }
    }
}
