package dev.loadstar.cli;

import dev.loadstar.cli.command.Action;
import dev.loadstar.cli.command.Failures;
import dev.loadstar.cli.output.Console;
import dev.loadstar.cli.output.Results;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.LoadstarException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ParameterException;

/** One run of the command line: finds the command, runs it, and turns what goes wrong into a message and a code. */
final class Cli {
    private final Console console;

    private final List<String> arguments;
    private final Map<String, Action> commands = Action.byName();

    Cli(Console console, List<String> arguments) {
        this.console = console;

        this.arguments = arguments;
    }

    /** Returns the exit code. */
    int run() {
        return run(new Cancellation());
    }

    /** The same, for a command that another thread may stop. */
    int run(Cancellation cancellation) {
        Action command = arguments.isEmpty() ? null : commands.get(arguments.get(0));
        try {
            return cancellation.run(() -> {
                if (command == null) {
                    withoutCommand();
                } else {
                    run(arguments.get(0), command, arguments.subList(1, arguments.size()));
                }
                console.results().flush();
                return 0;
            });
        } catch (Results.ReaderGone gone) {
            return 0;
        } catch (RuntimeException | Error thrown) {
            LoadstarException failure = Failures.explain(thrown);
            finishResults(command, failure);
            report(thrown);
            return failure.fault().exitCode();
        }
    }

    void report(Throwable thrown) {
        console.messages().error(Failures.explain(thrown).getMessage());
        if (arguments.contains("--verbose")) {
            StringWriter trace = new StringWriter();
            thrown.printStackTrace(new PrintWriter(trace));
            console.messages().line(trace.toString().stripTrailing());
        }
    }

    private void run(String name, Action command, List<String> rest) {
        // Only this command's annotations are read, which keeps start-up flat as commands are added.
        CommandLine parser = new CommandLine(command)
                .setCommandName("loadstar " + name)
                .setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setOverwrittenOptionsAllowed(true);
        try {
            parser.parseArgs(rest.stream().map(Cli::unlikeAnOption).toArray(String[]::new));
        } catch (ParameterException mistake) {
            throw Failures.usage(mistake);
        }
        if (parser.isUsageHelpRequested()) {
            // Both "--option value" and "--option=value" are read; the help shows the first.
            help(parser.setSeparator(" "));
        } else {
            command.run(console);
        }
    }

    /** A query may begin with an SQL comment, {@code -- ...}. A space before it keeps it from being read as an option. */
    private static String unlikeAnOption(String argument) {
        return argument.matches("(?s)--[^=\\s]*\\s.*") ? " " + argument : argument;
    }

    private void withoutCommand() {
        String first = arguments.isEmpty() ? "" : arguments.get(0);
        switch (first) {
            case "--version", "-V" -> console.results().line("loadstar " + Overview.version());
            case "--help", "-h", "help" -> {
                if (arguments.size() == 1) {
                    help(Overview.of(commands));
                    return;
                }
                Action topic = commands.get(arguments.get(1));
                if (topic == null) {
                    throw Failures.unknownCommand(arguments.get(1), commands.keySet());
                }
                run(arguments.get(1), topic, List.of("--help"));
            }
            case "" ->
                throw Failures.mistake("A command is needed.\n\n"
                        + Overview.of(commands).getUsageMessage(Ansi.OFF).stripTrailing());
            default -> throw Failures.unknownCommand(first, commands.keySet());
        }
    }

    private void help(CommandLine parser) {
        console.results().text(parser.getUsageMessage(console.results().style().coloured() ? Ansi.ON : Ansi.OFF));
    }

    private void finishResults(@Nullable Action command, LoadstarException failure) {
        try {
            if (command != null) {
                command.failed(console, arguments, failure);
            }
            console.results().flush();
        } catch (Results.ReaderGone | LoadstarException unwritable) {
            // The first failure is the one to report, and it decides the exit code.
        }
    }
}
