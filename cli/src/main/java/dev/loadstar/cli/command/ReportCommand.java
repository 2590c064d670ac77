package dev.loadstar.cli.command;

import dev.loadstar.answer.Answers;
import dev.loadstar.cli.output.AtomicFile;
import dev.loadstar.cli.output.Console;
import dev.loadstar.report.Page;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Writes a dashboard and the warehouse's documentation as one HTML file.",
            "It works offline, and holds no rejected row and no variable's value."
        },
        footer = {"  loadstar report examples/shop --output shop.html"})
final class ReportCommand implements Action {
    @Parameters(arity = "0..1", paramLabel = "PROJECT", description = SharedOptions.PROJECT)
    String project = ".";

    @Option(
            names = "--output",
            order = 1,
            paramLabel = "FILE",
            description = "The file to write. Default: report.html.")
    String output = "report.html";

    @Mixin
    SharedOptions shared = new SharedOptions();

    @Override
    public void run(Console console, Map<String, String> environment) {
        // Which also keeps a slip from overwriting the model, a source or the warehouse.
        if (!output.matches("(?is).*\\.html?")) {
            throw AtomicFile.refusal(Path.of(output), "its name must end in .html.");
        }
        AtomicFile file = new AtomicFile(Path.of(output));
        Page page;
        try (Answers answers = shared.open(project, console, environment).answers()) {
            page = Page.render(answers, Page.Mode.FILE);
        }
        file.write(part -> Files.writeString(part, page.html()));
        page.warnings().forEach(console.messages()::warned);
        console.messages().line("Wrote " + file + ".");
    }
}
