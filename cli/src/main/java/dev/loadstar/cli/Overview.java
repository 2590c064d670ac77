package dev.loadstar.cli;

import dev.loadstar.cli.command.Action;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** What {@code loadstar --help} and {@code loadstar --version} print. */
@Command(
        name = "loadstar",
        customSynopsis = "loadstar COMMAND [PROJECT] [options]",
        description = {
            "",
            "Turns raw files into a tested star schema, from one YAML model. A project is a folder with a"
                    + " loadstar.yaml in it."
        },
        commandListHeading = "%nCommands:%n",
        footer = """

            Examples:
              loadstar build examples/shop
              loadstar sql examples/shop "select * from dim_customer"
              loadstar build --help
              loadstar --version

            Exit codes:
              0  done
              1  the data failed
              2  the model or the command is wrong, or the change is refused
              3  a connection, a lock or a disk failed, and a retry may help\
            """)
final class Overview {
    private Overview() {}

    static CommandLine of(Map<String, Action> commands) {
        CommandLine overview = new CommandLine(new Overview());
        commands.forEach(overview::addSubcommand);
        return overview;
    }

    static String version() {
        return Objects.requireNonNullElse(Overview.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }
}
