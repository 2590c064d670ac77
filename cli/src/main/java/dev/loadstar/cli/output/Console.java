package dev.loadstar.cli.output;

import java.io.OutputStream;
import java.util.Map;

/** The two streams of a command, both UTF-8, and its environment. */
public record Console(Results results, Messages messages, Map<String, String> environment) {
    public Console(
            OutputStream out,
            boolean outIsTerminal,
            OutputStream err,
            boolean errIsTerminal,
            Map<String, String> environment) {
        this(
                new Results(out, Style.of(outIsTerminal, environment), "standard output"),
                new Messages(err, Style.of(errIsTerminal, environment)),
                environment);
    }
}
