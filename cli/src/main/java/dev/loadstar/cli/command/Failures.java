package dev.loadstar.cli.command;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.internal.base.value.Values;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Gives a message that a user can act on to each failure that comes without one. */
public final class Failures {
    private static final int DEEPEST_CAUSE = 20;

    private Failures() {}

    public static LoadstarException explain(Throwable thrown) {
        if (thrown instanceof LoadstarException known) {
            return known;
        }
        if (thrown instanceof CancellationException) {
            return Fault.ENVIRONMENT.failure("Interrupted. The star is as it was.", thrown);
        }
        if (Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(DEEPEST_CAUSE)
                .anyMatch(OutOfMemoryError.class::isInstance)) {
            return Fault.ENVIRONMENT.failure(
                    "Java ran out of memory. Give it more, for example with LOADSTAR_JAVA_OPTS=-Xmx2g.", thrown);
        }
        if (thrown instanceof UncheckedIOException unchecked) {
            return Fault.ENVIRONMENT.failure("A file could not be read or written: " + unchecked.getCause(), thrown);
        }
        if (thrown instanceof UnsatisfiedLinkError || thrown instanceof ExceptionInInitializerError) {
            return Fault.ENVIRONMENT.failure(
                    "A library could not be loaded: " + Objects.requireNonNullElse(thrown.getCause(), thrown)
                            + "\nThe embedded engines unpack into the temporary folder, which needs free space and"
                            + " must allow programs to run. TMPDIR names another.",
                    thrown);
        }
        return Fault.ENVIRONMENT.failure(
                "This is a bug in loadstar: " + thrown + "\nPlease report it, with the output of --verbose.", thrown);
    }

    /** A wrong command, which exits with 2. */
    public static LoadstarException mistake(String message) {
        return Fault.MODEL.failure(message);
    }

    public static LoadstarException unknownCommand(String name, Collection<String> commands) {
        String problem = name.startsWith("-")
                ? "The command comes first, before " + Values.show(name) + ". Choose from: "
                        + String.join(", ", commands) + "."
                : "Unknown command " + Values.show(name) + ". " + Names.suggest(name, commands);
        return mistake(problem + "\nSee 'loadstar --help'.");
    }

    public static LoadstarException usage(ParameterException wrong) {
        CommandSpec command = wrong.getCommandLine().getCommandSpec();
        String problem = wrong instanceof UnmatchedArgumentException unmatched
                ? unmatched(unmatched.getUnmatched(), command)
                : wrong.getMessage();
        return mistake(problem + "\nSee '" + command.name() + " --help'.");
    }

    private static String unmatched(List<String> arguments, CommandSpec command) {
        Optional<String> option =
                arguments.stream().filter(argument -> argument.startsWith("-")).findFirst();
        if (option.isEmpty()) {
            return "Unexpected argument " + Values.show(Secrets.mask(arguments.get(0)))
                    + ". Put quotes around a path or a query that has spaces in it.";
        }
        String name = option.get().split("=", 2)[0];
        List<String> options = Lists.map(command.options(), OptionSpec::longestName);
        return "Unknown option " + Values.show(name) + ". " + Names.suggest(name, options);
    }
}
