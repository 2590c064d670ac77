package dev.loadstar.cli.output;

import java.io.OutputStream;
import java.util.Map;

/** The two streams of a command, both UTF-8. */
public final class Console {
    private final Results results;
    private final Messages messages;

    public Console(
            OutputStream out,
            boolean outIsTerminal,
            OutputStream err,
            boolean errIsTerminal,
            Map<String, String> environment) {
        results = new Results(out, Style.of(outIsTerminal, environment), "standard output");
        messages = new Messages(err, Style.of(errIsTerminal, environment));
    }

    public Results results() {
        return results;
    }

    public Messages messages() {
        return messages;
    }
}
