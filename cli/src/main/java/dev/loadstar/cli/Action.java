package dev.loadstar.cli;

import dev.loadstar.cli.output.Console;
import dev.loadstar.failure.LoadstarException;
import java.util.List;
import java.util.Map;

/** One command. Picocli fills in its annotated fields; it ends well by returning and badly by throwing. */
interface Action {
    void run(Console console, Map<String, String> environment);

    /**
     * Lets a command whose result is read by a program give one for a failure too.
     *
     * @param arguments as typed, since they may be what failed, and then no field is filled in
     */
    default void failed(Console console, List<String> arguments, LoadstarException failure) {}
}
