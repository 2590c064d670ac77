package dev.loadstar.cli.command;

import dev.loadstar.answer.Answers;
import dev.loadstar.cli.output.AtomicFile;
import dev.loadstar.cli.output.Console;
import dev.loadstar.report.Page;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Writes a dashboard and the warehouse's documentation as one HTML file.",
            "It works offline, and holds no rejected row and no variable's value."
        },
        footer = {"  loadstar report examples/shop --output shop.html"})
final class ReportCommand extends ProjectAction {
    @Option(
            names = "--output",
            order = 1,
            paramLabel = "FILE",
            description = "The file to write. Default: report.html.")
    String output = "report.html";

    @Override
    public void run(Console console) {
        // This also keeps a typo from overwriting the model, a source or the warehouse.
        if (!output.matches("(?is).*\\.html?")) {
            throw AtomicFile.refusal(Path.of(output), "its name must end in .html.");
        }
        AtomicFile file = new AtomicFile(Path.of(output));
        Page page;
        try (Answers answers = open(console).answers()) {
            page = Page.render(answers, Page.Mode.FILE);
        }
        file.write(part -> Files.writeString(part, page.html()));
        page.warnings().forEach(console.messages()::warned);
        console.messages().line("Wrote " + file + ".");
    }
}
