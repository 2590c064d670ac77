package dev.loadstar.cli.command;

import dev.loadstar.Loadstar;
import dev.loadstar.cli.output.Console;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.report.serve.Server;
import dev.loadstar.tools.Unavailable;
import java.util.concurrent.CancellationException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        customSynopsis = "loadstar serve [OPTIONS] [PROJECT]",
        description = {
            "Shows the report live in a browser, with an explorer.",
            "It only reads, listens on 127.0.0.1 alone, and runs until Ctrl-C."
        },
        footer = {"  loadstar serve examples/shop", "  loadstar serve examples/shop --backend duckdb --port 9000"})
final class ServeCommand extends ProjectAction {
    private static final int LAST_PORT = 65_535;

    @Option(names = "--port", order = 1, paramLabel = "N", description = "Default: 8642. 0 takes any that is free.")
    int port = 8642;

    @Override
    public void run(Console console) {
        if (port < 0 || port > LAST_PORT) {
            throw Failures.mistake("--port takes a number from 0 to " + LAST_PORT + ", but was given " + port + ".");
        }
        Loadstar loadstar = open(console);
        try {
            // A wrong folder, backend or password is told here, since no edit of the model will put it right.
            loadstar.answers().close();
        } catch (LoadstarException e) {
            if (!Unavailable.BUSY.explains(e) && !Unavailable.NOT_BUILT.explains(e)) {
                throw e;
            }
            console.messages().warned(e.getMessage());
        }
        // The JDK's server has no other way to be told to drop a client that never finishes its request.
        System.setProperty("sun.net.httpserver.maxReqTime", "10");
        try (Server server = Server.start(loadstar, port)) {
            console.results().line("Serving at " + server.address() + " until Ctrl-C.");
            console.results().flush();
            Cancellation.abandonable(ServeCommand::sleep);
        } catch (CancellationException stopped) {
            // This is how serving ends.
        }
    }

    private static void sleep() {
        try {
            Thread.currentThread().join();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }
}
