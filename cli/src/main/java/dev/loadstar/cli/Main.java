package dev.loadstar.cli;

import dev.loadstar.cli.output.Console;
import dev.loadstar.failure.Cancellation;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The process's entry point. */
public final class Main {
    private static final int SECONDS_TO_STOP = 5;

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
        Cli cli = new Cli(console, List.of(arguments));
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> cli.report(failure));
        Cancellation cancellation = new Cancellation();
        CountDownLatch ended = new CountDownLatch(1);
        // On SIGINT, SIGTERM and SIGHUP, Java runs this, and then exits with 128 plus the signal's number.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(cancellation, ended, console)));
        int code;
        try {
            code = cli.run(cancellation);
        } finally {
            ended.countDown();
        }
        if (!cancellation.isCancelled()) {
            System.exit(code);
        }
    }

    private static void stop(Cancellation cancellation, CountDownLatch ended, Console console) {
        if (ended.getCount() == 0) {
            return;
        }
        cancellation.cancel();
        try {
            if (!ended.await(SECONDS_TO_STOP, TimeUnit.SECONDS)) {
                console.messages()
                        .error("Interrupted, and ended without cleaning up. The star is whole, as after a crash.");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
