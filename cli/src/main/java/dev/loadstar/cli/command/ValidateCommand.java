package dev.loadstar.cli.command;

import dev.loadstar.cli.output.Console;
import dev.loadstar.cli.output.Grid;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.sql.Table;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        description = {
            "Checks the model against the sources' columns.",
            "Reports every mistake with its line, or lists the tables that a build would make. Loads no row."
        },
        footer = {"  loadstar validate examples/shop", "  loadstar validate examples/shop --var data=/exports/today"})
final class ValidateCommand extends ProjectAction {
    @Override
    public void run(Console console) {
        List<Table> tables = open(console).validate();
        Grid grid = new Grid(console.results(), List.of("table", "columns"));
        for (Table table : tables) {
            List<String> columns = Lists.filter(table.columnNames(), name -> !name.startsWith("_"));
            grid.add(List.of(Grid.Cell.text(table.name()), Grid.Cell.text(String.join(", ", columns))));
        }
        grid.flush();
        console.results().line("");
        console.results().success("The model is valid: " + Counts.of(tables.size(), "table") + ".");
    }
}
