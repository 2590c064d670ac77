package dev.loadstar.cli;

import dev.loadstar.cli.output.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.List;

/** The process's entry point. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        // Leaves java.util.logging without a handler, and without loading it.
        System.setProperty("java.util.logging.config.file", System.getProperty("java.util.logging.config.file", ""));
        // Java cannot tell which of its streams is a terminal, so the start script does.
        Console console = new Console(
                new FileOutputStream(FileDescriptor.out),
                Boolean.getBoolean("loadstar.stdout.terminal"),
                new FileOutputStream(FileDescriptor.err),
                Boolean.getBoolean("loadstar.stderr.terminal"),
                System.getenv());
        Cli cli = new Cli(console, System.getenv(), List.of(arguments));
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> cli.report(failure));
        System.exit(cli.run());
    }
}
