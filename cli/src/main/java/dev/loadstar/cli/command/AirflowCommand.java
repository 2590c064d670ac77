package dev.loadstar.cli.command;

import dev.loadstar.Loadstar;
import dev.loadstar.cli.output.AtomicFile;
import dev.loadstar.cli.output.Console;
import dev.loadstar.tools.schedule.AirflowDag;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Prints a DAG for Airflow 3: a task to stage each source, then one to publish.",
            "The values of --url and --var stay out of it, and come from the worker's environment."
        },
        footer = {"  loadstar airflow examples/shop --output dags/shop.py"})
final class AirflowCommand extends ProjectAction {
    @Option(names = "--output", order = 1, paramLabel = "FILE", description = "Writes it to a .py file instead.")
    @Nullable
    String output;

    @Override
    public void run(Console console) {
        // This also keeps a typo from overwriting the model, a source or the warehouse.
        if (output != null && !output.endsWith(".py")) {
            throw AtomicFile.refusal(Path.of(output), "its name must end in .py.");
        }
        Loadstar loadstar = open(console);
        String url = "LOADSTAR_" + loadstar.workflow().backend().toUpperCase(Locale.ROOT) + "_URL";
        AirflowDag dag = new AirflowDag(
                loadstar,
                Optional.ofNullable(shared.schema),
                Optional.of(url)
                        .filter(name -> shared.url != null
                                || !console.environment().getOrDefault(name, "").isEmpty()),
                shared.variables.stream()
                        .map(variable -> variable.substring(0, variable.indexOf('=')))
                        .distinct()
                        .toList());
        String text = dag.text();
        if (output == null) {
            console.results().text(text);
        } else {
            AtomicFile file = new AtomicFile(Path.of(output));
            file.write(part -> Files.writeString(part, text));
            console.messages().line("Wrote " + file + ".");
        }
        List<String> needed = dag.environment();
        if (!needed.isEmpty()) {
            console.messages().line("Set in the environment of Airflow's workers: " + String.join(", ", needed) + ".");
        }
    }
}
